//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// LOAD sets a stream's input and output pointers, and the start of its output.
#define LOAD(s, in, out, base) \
	MOVQ snappyStream_src(s), in   \
	ADDQ snappyStream_in(s), in    \
	MOVQ snappyStream_dst(s), base \
	MOVQ snappyStream_out(s), out  \
	ADDQ base, out

#define STORE(s, in, out, base) \
	SUBQ snappyStream_src(s), in  \
	MOVQ in, snappyStream_in(s)   \
	SUBQ base, out                \
	MOVQ out, snappyStream_out(s)

// STEP decodes a literal or a copy as one 16-byte move. R8 has the table.
#define STEP(in, out, base, stop) \
	MOVBLZX (in), AX                      \
	MOVL    1(in), BX                     \
	ANDL    tagTable_mask(R8)(AX*4), BX   \
	ADDL    tagTable_high(R8)(AX*4), BX   \
	MOVL    tagTable_length(R8)(AX*4), CX \
	CMPL    BX, CX                        \
	JB      stop                          \
	MOVQ    out, DX                       \
	SUBQ    BX, DX                        \
	CMPQ    DX, base                      \
	JLT     stop                          \
	LEAQ    1(in), BX                     \
	TESTB   $3, AX                        \
	CMOVQEQ BX, DX                        \
	ADDQ    tagTable_size(R8)(AX*8), in   \
	MOVOU   (DX), X0                      \
	MOVOU   X0, (out)                     \
	ADDQ    CX, out

// func decodeShort(t *tagTable, s *snappyStream, steps int) (stopped int)
TEXT ·decodeShort(SB), NOSPLIT, $0-32
	MOVQ t+0(FP), R8
	MOVQ s+8(FP), AX
	MOVQ steps+16(FP), R9
	LOAD(AX, SI, DI, R10)
	MOVQ $1, stopped+24(FP)
	PCALIGN $32

loop:
	STEP(SI, DI, R10, done)
	DECQ R9
	JNZ  loop
	MOVQ $0, stopped+24(FP)

done:
	MOVQ s+8(FP), AX
	STORE(AX, SI, DI, R10)
	RET

// func decodeShortPair(t *tagTable, a, b *snappyStream, steps int) (stopped int)
TEXT ·decodeShortPair(SB), NOSPLIT, $0-40
	MOVQ t+0(FP), R8
	MOVQ a+8(FP), AX
	LOAD(AX, SI, DI, R10)
	MOVQ b+16(FP), AX
	LOAD(AX, R11, R12, R13)
	MOVQ steps+24(FP), R9
	PCALIGN $32

loop:
	STEP(SI, DI, R10, first)
	STEP(R11, R12, R13, second)
	DECQ R9
	JNZ  loop
	JMP  done

first:
	MOVQ $1, R9
	JMP  done

second:
	MOVQ $2, R9

done:
	MOVQ R9, stopped+32(FP)
	MOVQ a+8(FP), AX
	STORE(AX, SI, DI, R10)
	MOVQ b+16(FP), AX
	STORE(AX, R11, R12, R13)
	RET
