//go:build !purego

#include "textflag.h"

#define EQUAL $0
#define LESS $1

TEXT ·packDoublesAVX2(SB), NOSPLIT, $0-81
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         doubles_base+24(FP), SI
	VBROADCASTSD scale+48(FP), Y15
	VBROADCASTSD unit+56(FP), Y14
	VBROADCASTSD bias+64(FP), Y13
	VBROADCASTSD limit+72(FP), Y12
	VPCMPEQQ     Y11, Y11, Y11     // all ones
	VPSRLQ       $1, Y11, Y10      // all but the sign
	VMOVDQA      Y11, Y9           // the lanes in which every double was short
	XORL         AX, AX

four:
	VMOVUPD (SI)(AX*8), Y0
	VMULPD  Y14, Y0, Y1
	VADDPD  Y13, Y1, Y1
	VSUBPD  Y13, Y1, Y2
	VDIVPD  Y14, Y2, Y3
	VCMPPD  EQUAL, Y0, Y3, Y3
	VANDPD  Y10, Y2, Y2
	VCMPPD  LESS, Y12, Y2, Y2
	VPAND   Y2, Y3, Y3
	VPAND   Y3, Y9, Y9
	VPSUBQ  Y13, Y1, Y1
	VPSLLQ  $8, Y1, Y1
	VPOR    Y15, Y1, Y1
	VPXOR   Y11, Y3, Y3
	VPOR    Y3, Y1, Y1
	VMOVDQU Y1, (DI)(AX*8)
	ADDQ    $4, AX
	CMPQ    AX, CX
	JLT     four

	VPTEST Y11, Y9
	SETCS  all+80(FP)
	VZEROUPPER
	RET
