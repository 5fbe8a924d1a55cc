//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA controls<>+0(SB)/4, $"\r\t "
GLOBL controls<>(SB), RODATA|NOPTR, $4

DATA positions<>+0(SB)/8, $0x0706050403020100
DATA positions<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA positions<>+16(SB)/8, $0x1716151413121110
DATA positions<>+24(SB)/8, $0x1f1e1d1c1b1a1918
DATA positions<>+32(SB)/8, $0x2726252423222120
DATA positions<>+40(SB)/8, $0x2f2e2d2c2b2a2928
DATA positions<>+48(SB)/8, $0x3736353433323130
DATA positions<>+56(SB)/8, $0x3f3e3d3c3b3a3938
GLOBL positions<>(SB), RODATA|NOPTR, $64

#define ENDING Z4
#define SEPARATOR Z5
#define QUOTE Z6
#define CR Z7
#define POSITIONS Z8

#define SPREAD(from, V) VPBROADCASTB from, V

#define LOAD VMOVDQU64 -1(SI)(R8*1), Z0

#define MATCH(V, R) \
	VPCMPEQB V, Z0, K1 \
	KMOVQ    K1, R

#define MATCH2(V, W, R) \
	VPCMPEQB V, Z0, K1  \
	VPCMPEQB W, Z0, K2  \
	KORQ     K1, K2, K1 \
	KMOVQ    K1, R

// EXPAND stores base plus the position of each bit of a mask at R15, 16 at a time. DX has their
// number. Merging into a copy avoids the false dependency that zeroing has on some processors.
#define EXPAND(mask, base) \
	KMOVQ        mask, K1          \
	VMOVDQA64    POSITIONS, Z1     \
	VPCOMPRESSB  POSITIONS, K1, Z1 \
	VPBROADCASTD base, Z2          \
	VPMOVZXBD    X1, Z3            \
	VPADDD       Z2, Z3, Z3        \
	VMOVDQU32    Z3, (R15)         \
	SUBQ         $16, DX           \
	JLE          4(PC)             \
	VALIGND      $4, Z1, Z1, Z1    \
	ADDQ         $64, R15          \
	JMP          -7(PC)

#define LIST \
	PEXTQ   AX, BX, BX       \
	POPCNTQ BX, DX           \
	MOVQ    R10, R15         \
	LEAQ    (R10)(DX*4), R10 \
	LEAQ    1(R9), CX        \
	EXPAND(BX, CX)           \
	POPCNTQ AX, DX           \
	LEAQ    window_marks+4(DI)(R9*4), R15 \
	ADDQ    DX, R9           \
	EXPAND(AX, R8)

// func indexAVX512(w *window)
TEXT ·indexAVX512(SB), NOSPLIT, $0-8
	MOVQ      w+0(FP), DI
	VMOVDQU64 positions<>(SB), POSITIONS

#include "index_amd64.h"
