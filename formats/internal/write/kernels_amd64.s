//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Indexed by a byte's low nibble, this yields the byte itself only for a quote, LF, comma or CR.
DATA specials<>+0(SB)/8, $0xffffffffff22ffff
DATA specials<>+8(SB)/8, $0xffff0d2cff0affff
GLOBL specials<>(SB), RODATA|NOPTR, $16

// COPY32 copies 32 bytes and leaves in DX the mask of those that need quotes.
#define COPY32(from, to) \
	VMOVDQU   from, Y0   \
	VPSHUFB   Y0, Y1, Y2 \
	VPCMPEQB  Y0, Y2, Y2 \
	VPMOVMSKB Y2, DX     \
	VMOVDQU   Y0, to     \
	ANDL      R12, DX

// func copyPlainAVX2(r *run)
TEXT ·copyPlainAVX2(SB), NOSPLIT, $0-8
	MOVQ    r+0(FP), R8
	MOVQ    run_out(R8), DI
	ADDQ    run_written(R8), DI      // DI: output
	MOVQ    run_data(R8), SI
	MOVQ    run_cells(R8), R9
	MOVQ    run_cell(R8), R10        // R10: next cell
	MOVQ    run_column(R8), R11      // R11: its column
	MOVBLZX run_quotes(R8), R12
	NEGL    R12                      // R12: all ones if cells can need quotes
	MOVBLZX run_quoteEmpty(R8), R13
	ADDQ    R13, R13                 // R13: length of an empty cell
	MOVBLZX run_separator(R8), R14
	VBROADCASTI128 specials<>(SB), Y1

cell:
	CMPQ  R10, (run_cells+8)(R8)
	JGE   done
	MOVL  (R9)(R10*8), AX
	MOVL  4(R9)(R10*8), CX
	ADDQ  SI, AX
	LEAQ  -1(CX), BX
	CMPQ  BX, $32
	JAE   emptyOrLong
	COPY32((AX), (DI))
	BZHIL CX, DX, DX
	JNZ   done

copied:
	ADDQ CX, DI
	INCQ R10
	INCQ R11
	CMPQ R11, run_columns(R8)
	JEQ  row
	MOVB R14, (DI)
	INCQ DI
	JMP  cell

row:
	MOVWLZX run_ending(R8), DX
	MOVW    DX, (DI)
	ADDQ    run_endingBytes(R8), DI
	XORL    R11, R11
	JMP     cell

emptyOrLong:
	XORL  BX, BX
	TESTQ CX, CX
	JNZ   long
	MOVW  $0x2222, (DI)
	MOVQ  R13, CX
	JMP   copied

long:
	COPY32((AX)(BX*1), (DI)(BX*1))
	MOVQ  CX, R15
	SUBQ  BX, R15
	CMPQ  R15, $32
	JLE   last
	ADDQ  $32, BX
	TESTL DX, DX
	JZ    long
	JMP   done

last:
	BZHIL R15, DX, DX
	JZ    copied

done:
	SUBQ run_out(R8), DI
	MOVQ DI, run_written(R8)
	MOVQ R10, run_cell(R8)
	MOVQ R11, run_column(R8)
	VZEROUPPER
	RET

// EXPAND writes the eight bytes at an offset, doubling those marked in the low byte of DX.
#define EXPAND(offset) \
	MOVBLZX DL, AX             \
	SHRL    $8, DX             \
	POPCNTL AX, BX             \
	SHLL    $4, AX             \
	VMOVQ   offset(SI), X0     \
	VPSHUFB (R8)(AX*1), X0, X0 \
	VMOVDQU X0, (DI)           \
	LEAQ    8(DI)(BX*1), DI

// func doubleQuotesAVX2(out, text []byte, table *[256][16]byte) int
TEXT ·doubleQuotesAVX2(SB), NOSPLIT, $0-64
	MOVQ         out_base+0(FP), DI
	MOVQ         text_base+24(FP), SI
	MOVQ         text_len+32(FP), CX
	MOVQ         table+48(FP), R8
	MOVL         $0x22, AX
	VMOVD        AX, X1
	VPBROADCASTB X1, Y1

block:
	VPCMPEQB  (SI), Y1, Y2
	VPMOVMSKB Y2, DX
	CMPQ      CX, $32
	JGE       expand
	BZHIL     CX, DX, DX

expand:
	EXPAND(0)
	EXPAND(8)
	EXPAND(16)
	EXPAND(24)
	ADDQ $32, SI
	SUBQ $32, CX
	JG   block

	// CX is now minus the number of bytes copied from past the end.
	ADDQ CX, DI
	SUBQ out_base+0(FP), DI
	MOVQ DI, ret+56(FP)
	VZEROUPPER
	RET
