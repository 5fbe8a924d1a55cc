//go:build !purego

#include "textflag.h"

// LANES defines a vector whose two halves each hold the given words.
#define LANES(name, low, high) \
	DATA  name+0(SB)/8, $low;   \
	DATA  name+8(SB)/8, $high;  \
	DATA  name+16(SB)/8, $low;  \
	DATA  name+24(SB)/8, $high; \
	GLOBL name(SB), RODATA|NOPTR, $32

#define WORDS(name, word) LANES(name, word, word)

LANES(leadingMinus<>, 0xFD, 0)                              // '-' - '0', then digits 0
LANES(alignRight<>, 0xF7F6F5F4F3F2F1F0, 0xFFFEFDFCFBFAF9F8) // position - 16
LANES(previous<>, 0x06050403020100FF, 0x0E0D0C0B0A090807)   // position - 1
LANES(following<>, 0x08090A0B0C0D0E0F, 0x0001020304050607)  // 15 - position
WORDS(frontPlaces<>, 0x090A0B0C0D0E0F10)                    // 16 - position
WORDS(backPlaces<>, 0x0102030405060708)
WORDS(ninthByte<>, 0x0808080808080808)
WORDS(zeros<>, 0x3030303030303030)
WORDS(nines<>, 0x0909090909090909)
WORDS(by10<>, 0x010A010A010A010A)
WORDS(by100<>, 0x0001006400010064)
WORDS(by10000<>, 0x0001271000012710)
WORDS(by1e8<>, 100000000)
WORDS(one<>, 1)
WORDS(sixteen<>, 16)
WORDS(lowSeven<>, 0x7F)

// Four fields travel in two forms. As text, Y0 holds fields 0 and 2 and Y1 holds fields 1 and 3,
// in 16 bytes each. Any other vector has one 64-bit word for each field, in order.
TEXT ·packShortAVX2(SB), NOSPLIT, $0-97
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), R8
	MOVQ data_base+24(FP), SI
	MOVQ data_len+32(FP), R9
	MOVQ cells_base+48(FP), R10
	MOVQ stride+72(FP), R11
	SHLQ $3, R11
	LEAQ (R11)(R11*2), R12
	XORL CX, CX

	VMOVDQU      zeros<>(SB), Y14
	VPBROADCASTB point+80(FP), Y13
	VPSUBB       Y14, Y13, Y13
	VMOVDQU      ninthByte<>(SB), Y12
	VMOVDQU      leadingMinus<>(SB), Y11
	VPXOR        Y10, Y10, Y10        // marks a field left unread
	VPXOR        Y15, Y15, Y15
	PCALIGN      $32

four:
	MOVL (R10), AX
	MOVL (R10)(R11*1), BX
	MOVL (R10)(R11*2), DX
	MOVL (R10)(R12*1), R13
	CMPQ AX, R9
	JHI  done
	CMPQ BX, R9
	JHI  done
	CMPQ DX, R9
	JHI  done
	CMPQ R13, R9
	JHI  done

	VMOVDQU     (SI)(AX*1), X0
	VMOVDQU     (SI)(BX*1), X1
	VINSERTI128 $1, (SI)(DX*1), Y0, Y0
	VINSERTI128 $1, (SI)(R13*1), Y1, Y1

	// Y2 = lengths.
	VMOVD        4(R10), X2
	VPBROADCASTD 4(R10)(R11*1), Y3
	VPBROADCASTD 4(R10)(R11*2), Y4
	VPBROADCASTD 4(R10)(R12*1), Y5
	VPBLENDD     $0x04, Y3, Y2, Y2
	VPBLENDD     $0x10, Y4, Y2, Y2
	VPBLENDD     $0x40, Y5, Y2, Y2
	LEAQ         (R10)(R11*4), R10

	// Digits become their values and a leading minus becomes 0. Y3 = -1 where there was one.
	VPSUBB      Y14, Y0, Y0
	VPSUBB      Y14, Y1, Y1
	VPCMPEQB    Y11, Y0, Y3
	VPCMPEQB    Y11, Y1, Y4
	VPANDN      Y0, Y3, Y0
	VPANDN      Y1, Y4, Y1
	VPUNPCKLQDQ Y4, Y3, Y3
	VPSLLQ      $63, Y3, Y3
	VPCMPGTQ    Y3, Y15, Y3

	// Move each field to the end of its 16 bytes, after zeros.
	VPSHUFB Y15, Y2, Y4
	VPSHUFB Y12, Y2, Y5
	VPADDB  alignRight<>(SB), Y4, Y4
	VPADDB  alignRight<>(SB), Y5, Y5
	VPSHUFB Y4, Y0, Y0
	VPSHUFB Y5, Y1, Y1

	// Y6 = the scale plus one, or 0 without a point.
	VPUNPCKLQDQ Y1, Y0, Y4
	VPUNPCKHQDQ Y1, Y0, Y5
	VPCMPEQB    Y13, Y4, Y4
	VPCMPEQB    Y13, Y5, Y5
	VPAND       frontPlaces<>(SB), Y4, Y4
	VPAND       backPlaces<>(SB), Y5, Y5
	VPADDB      Y4, Y5, Y6
	VPSADBW     Y15, Y6, Y6

	// Close the gap of the point. A second point survives this, and fails as any stray byte does.
	VPSUBB   one<>(SB), Y6, Y7
	VPAND    lowSeven<>(SB), Y7, Y7
	VPSHUFB  Y15, Y7, Y4
	VPSHUFB  Y12, Y7, Y5
	VPCMPGTB following<>(SB), Y4, Y4
	VPCMPGTB following<>(SB), Y5, Y5
	VMOVDQU  previous<>(SB), Y7
	VPSUBB   Y4, Y7, Y4
	VPSUBB   Y5, Y7, Y5
	VPSHUFB  Y4, Y0, Y0
	VPSHUFB  Y5, Y1, Y1

	// Y8 = -1 where there are only digits, at least one of them, in at most 16 bytes.
	VPUNPCKLQDQ Y1, Y0, Y4
	VPUNPCKHQDQ Y1, Y0, Y5
	VPMAXUB     Y4, Y5, Y8
	VPSUBUSB    nines<>(SB), Y8, Y8
	VPSUBUSW    sixteen<>(SB), Y2, Y4
	VPOR        Y4, Y8, Y8
	VPCMPEQQ    Y15, Y8, Y8
	VPMINUW     one<>(SB), Y6, Y7
	VPADDQ      Y3, Y2, Y2
	VPCMPGTQ    Y7, Y2, Y2
	VPAND       Y2, Y8, Y8

	// Join digits by twos, fours, eights and sixteens.
	VPMADDUBSW by10<>(SB), Y0, Y0
	VPMADDUBSW by10<>(SB), Y1, Y1
	VPMADDWD   by100<>(SB), Y0, Y0
	VPMADDWD   by100<>(SB), Y1, Y1
	VPACKUSDW  Y1, Y0, Y0
	VPMADDWD   by10000<>(SB), Y0, Y0
	VPSRLQ     $32, Y0, Y1
	VPMULUDQ   by1e8<>(SB), Y0, Y0
	VPADDQ     Y1, Y0, Y0

	// Negating is subtracting 1 and inverting, and the first step is -1 only for -0, which a
	// decimal cannot hold. Y8 = -1 where the field is left unread.
	VPADDQ   Y3, Y0, Y0
	VPCMPGTQ Y0, Y15, Y1
	VPANDN   Y8, Y1, Y8
	VPCMPEQQ Y15, Y8, Y8
	VPXOR    Y3, Y0, Y0
	VPSLLQ   $8, Y0, Y0
	VPSUBQ   Y7, Y6, Y6
	VPOR     Y8, Y6, Y6
	VPOR     Y6, Y0, Y0
	VPOR     Y8, Y10, Y10
	VMOVDQU  Y0, (DI)(CX*8)

	ADDQ $4, CX
	CMPQ CX, R8
	JLT  four

done:
	MOVQ   CX, done+88(FP)
	VPTEST Y10, Y10
	SETEQ  all+96(FP)
	VZEROUPPER
	RET

// From byte n on, lastBytes masks the last n of 32 bytes.
DATA  lastBytes<>+32(SB)/8, $-1
DATA  lastBytes<>+40(SB)/8, $-1
DATA  lastBytes<>+48(SB)/8, $-1
DATA  lastBytes<>+56(SB)/8, $-1
GLOBL lastBytes<>(SB), RODATA|NOPTR, $64

// Only the presence of an exponent is a branch, since signs and lengths vary at random.
TEXT ·scanLongAVX2(SB), NOSPLIT, $0-41
	MOVQ field+0(FP), SI
	MOVQ length+8(FP), CX

	// R8 = 1 for a minus. AX has a bit for each other byte that is no digit, and for the end.
	XORL      R8, R8
	CMPB      (SI), $'-'
	SETEQ     R8
	VMOVDQU   zeros<>(SB), Y3
	VMOVDQU   (SI), Y0
	VPSUBB    Y3, Y0, Y0
	VPMINUB   nines<>(SB), Y0, Y1
	VPCMPEQB  Y0, Y1, Y0
	VPMOVMSKB Y0, AX
	NOTL      AX
	XORL      R8, AX
	BTSL      CX, AX

	// BX = the end of the whole part, R9 = 1 for a point, and DX = the end of the digits.
	TZCNTL  AX, BX
	MOVBLZX point+16(FP), DX
	XORL    R9, R9
	CMPB    DX, (SI)(BX*1)
	SETEQ   R9
	CMPL    BX, CX
	SETLT   DX
	ANDL    DX, R9
	MOVL    AX, DX
	SUBL    R9, DX
	ANDL    AX, DX
	TZCNTL  DX, DX

	// R10 = the number of digits, and R11 = how many of them follow the point.
	MOVL DX, R10
	SUBL R9, R10
	MOVL R10, R11
	SUBL BX, R11
	SUBL R8, R10
	JLE  decline

	// Take the fraction where it ends, and the whole part from before the point.
	LEAQ      lastBytes<>(SB), DI
	LEAQ      (SI)(R8*1), R12
	VMOVDQU   -32(R12)(R10*1), Y0
	VMOVDQU   (DI)(R11*1), Y1
	VPBLENDVB Y1, -32(SI)(DX*1), Y0, Y0
	VPSUBB    Y3, Y0, Y0
	VPAND     (DI)(R10*1), Y0, Y0
	NEGQ      R11
	CMPL      DX, CX
	JEQ       join

	// R12 = 1 for a minus in the exponent, and BX = the number of its digits.
	MOVBLZX (SI)(DX*1), BX
	ORL     $0x20, BX
	CMPL    BX, $'e'
	JNE     decline
	MOVBLZX 1(SI)(DX*1), R12
	SUBL    $'+', R12
	XORL    R13, R13
	TESTL   $~2, R12
	SETEQ   R13
	SHRL    $1, R12
	ANDL    R13, R12
	LEAL    1(DX)(R13*1), DX
	MOVL    CX, BX
	SUBL    DX, BX
	LEAL    -1(BX), R13
	CMPL    R13, $2
	JHI     decline
	SHRXL   DX, AX, AX
	TZCNTL  AX, AX
	CMPL    AX, BX
	JNE     decline
	MOVL    -4(SI)(CX*1), AX
	ANDL    28(DI)(BX*1), AX
	ANDL    $0x0F0F0F0F, AX
	IMUL3L  $(10<<8+1), AX, AX
	SHRL    $8, AX
	ANDL    $0x00FF00FF, AX
	IMUL3L  $(100<<16+1), AX, AX
	SHRL    $16, AX
	NEGQ    R12
	XORQ    R12, AX
	SUBQ    R12, AX
	ADDQ    AX, R11

join:
	VPMADDUBSW   by10<>(SB), Y0, Y0
	VPMADDWD     by100<>(SB), Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKUSDW    X1, X0, X0
	VPMADDWD     by10000<>(SB), X0, X0
	VMOVQ        X0, AX
	RORQ         $32, AX
	CMPQ         AX, $921 // the digits before the last 16, so that all fit in 63 bits
	JHI          decline
	VPEXTRD      $2, X0, BX
	VPEXTRD      $3, X0, DX
	IMULQ        $100000000, AX
	ADDQ         BX, AX
	IMULQ        $100000000, AX
	ADDQ         DX, AX
	SUBQ         R8, AX
	JCS          decline  // a decimal cannot be -0
	NEGQ         R8
	XORQ         R8, AX
	MOVQ         AX, digits+24(FP)
	MOVQ         R11, exp+32(FP)
	MOVB         $1, ok+40(FP)
	VZEROUPPER
	RET

decline:
	MOVB $0, ok+40(FP)
	VZEROUPPER
	RET
