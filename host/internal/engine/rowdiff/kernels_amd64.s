//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// HASH folds the CX bytes at SI into the state DX. R8 is the hasher and R13 its word.
#define HASH \
	MOVQ  CX, AX                       \
	IMULQ hasher_length(R8), AX        \
	XORQ  AX, DX                       \
	SUBQ  $16, CX                      \
	JLE   last                         \
block:                                 \
	MOVQ  (SI), AX                     \
	XORQ  R13, AX                      \
	XORQ  8(SI), DX                    \
	MULQ  DX                           \
	XORQ  AX, DX                       \
	ADDQ  $16, SI                      \
	SUBQ  $16, CX                      \
	JGT   block                        \
last:                                  \
	ADDQ  CX, CX                       \
	MOVQ  (SI), AX                     \
	MOVQ  8(SI), SI                    \
	ANDQ  hasher_masks+256(R8)(CX*8), AX \
	ANDQ  hasher_masks+264(R8)(CX*8), SI \
	XORQ  R13, AX                      \
	XORQ  SI, DX                       \
	MULQ  DX                           \
	XORQ  AX, DX

// START_CELLS loads the arguments that the kernels for cells share.
#define START_CELLS \
	MOVQ h+0(FP), R8 \
	MOVQ states_base+8(FP), DI \
	MOVQ data_base+32(FP), R9 \
	MOVQ data_len+40(FP), R10 \
	MOVQ cells_base+56(FP), R11 \
	MOVQ stride+80(FP), R12 \
	MOVQ hasher_word(R8), R13 \
	SUBQ $16, R10 \
	XORL BX, BX

// LOAD_CELL points SI and CX at cell BX, unless it is too near the end.
#define LOAD_CELL \
	MOVL (R11), SI \
	MOVL 4(R11), CX \
	LEAQ (SI)(CX*1), AX \
	CMPQ AX, R10 \
	JGT  done \
	ADDQ R9, SI

// HASH_CELL folds that cell into its state, and goes on to any next one.
#define HASH_CELL \
	MOVQ (DI)(BX*8), DX \
	HASH \
	MOVQ DX, (DI)(BX*8) \
	LEAQ (R11)(R12*8), R11 \
	INCQ BX \
	CMPQ BX, states_len+16(FP) \
	JLT  cell

// func hashCells(h *hasher, states []uint64, data []byte, cells []sdk.Span, stride int) (done int)
TEXT ·hashCells(SB), NOSPLIT, $0-96
	START_CELLS

cell:
	LOAD_CELL
	HASH_CELL

done:
	MOVQ BX, done+88(FP)
	RET

// func hashTrimmedCells(h *hasher, states []uint64, data []byte, cells []sdk.Span, stride int) (done int)
TEXT ·hashTrimmedCells(SB), NOSPLIT, $0-96
	START_CELLS
	MOVQ $0x100003e00, R15 // a bit for each byte of white space

cell:
	LOAD_CELL
	TESTL CX, CX
	JEQ   trimmed

back:
	CMPB -1(SI)(CX*1), $' '
	JLS  lowBack

front:
	CMPB (SI), $' '
	JLS  lowFront

trimmed:
	HASH_CELL

done:
	MOVQ BX, done+88(FP)
	RET

lowBack:
	MOVBLZX -1(SI)(CX*1), AX
	BTQ     AX, R15
	JCC     front
	DECL    CX
	JNE     back
	JMP     trimmed

lowFront:
	MOVBLZX (SI), AX
	BTQ     AX, R15
	JCC     trimmed
	INCQ    SI
	DECL    CX
	JMP     front // the last byte is no white space

// FOLD copies the 16 bytes at offset in lower case. Adding X1 takes just the capitals below X2.
#define FOLD(offset) \
	MOVOU   offset(SI)(BX*1), X0 \
	POR     X0, X4               \
	MOVO    X0, X5               \
	MOVO    X2, X6               \
	PADDB   X1, X5               \
	PCMPGTB X5, X6               \
	PAND    X3, X6               \
	POR     X6, X0               \
	MOVOU   X0, offset(DI)(BX*1)

// func foldASCII(dst, text []byte) bool
TEXT ·foldASCII(SB), NOSPLIT, $0-49
	MOVQ   dst_base+0(FP), DI
	MOVQ   text_base+24(FP), SI
	MOVQ   text_len+32(FP), CX
	MOVL   $0x3f3f3f3f, AX
	MOVQ   AX, X1
	PSHUFD $0, X1, X1
	MOVL   $0x9a9a9a9a, AX
	MOVQ   AX, X2
	PSHUFD $0, X2, X2
	MOVL   $0x20202020, AX
	MOVQ   AX, X3
	PSHUFD $0, X3, X3
	PXOR   X4, X4
	XORL   BX, BX
	JMP    more

block:
	FOLD(0)
	FOLD(16)
	ADDQ $32, BX

more:
	CMPQ     BX, CX
	JLT      block
	PMOVMSKB X4, AX
	TESTL    AX, AX
	SETEQ    ret+48(FP)
	RET

// func countVisible(data []byte, cells []sdk.Span, stride int) (count int)
TEXT ·countVisible(SB), NOSPLIT, $0-64
	MOVQ data_base+0(FP), SI
	MOVQ cells_base+24(FP), DI
	MOVQ cells_len+32(FP), CX
	MOVQ stride+48(FP), DX
	LEAQ (DI)(CX*8), CX
	XORL BX, BX
	JMP  more

cell:
	MOVL 4(DI), AX
	TESTL AX, AX
	JEQ  done
	MOVL (DI), AX
	CMPB (SI)(AX*1), $' '
	JLE  done
	INCQ BX
	LEAQ (DI)(DX*8), DI

more:
	CMPQ DI, CX
	JCS  cell

done:
	MOVQ BX, count+56(FP)
	RET

// func hashRecords(h *hasher, hashes []uint64, written []byte, starts []uint32) (done int)
TEXT ·hashRecords(SB), NOSPLIT, $0-88
	MOVQ h+0(FP), R8
	MOVQ hashes_base+8(FP), DI
	MOVQ written_base+32(FP), R9
	MOVQ written_len+40(FP), R10
	MOVQ starts_base+56(FP), R11
	MOVQ hasher_word(R8), R13
	SUBQ $16, R10
	XORL BX, BX

record:
	MOVL (R11)(BX*4), SI
	MOVL 4(R11)(BX*4), CX
	CMPQ CX, R10
	JGT  done
	SUBQ SI, CX
	JLE  done
	ADDQ R9, SI

trim:
	MOVBLZX -1(SI)(CX*1), AX
	CMPL    AX, $'\r'
	JHI     trimmed
	JEQ     ending
	CMPL    AX, $'\n'
	JNE     trimmed

ending:
	DECQ CX
	JNE  trim

trimmed:
	MOVQ hasher_start(R8), DX
	HASH
	MOVQ DX, (DI)(BX*8)
	INCQ BX
	CMPQ BX, hashes_len+16(FP)
	JLT  record

done:
	MOVQ BX, done+80(FP)
	RET

// func makeEntries(entries []entry, partitions []uint8, keyHashes, rowHashes []uint64, row, hashMask uint64, counts *[indexPartitions]uint16)
TEXT ·makeEntries(SB), NOSPLIT, $0-120
	MOVQ entries_base+0(FP), DI
	MOVQ partitions_base+24(FP), R8
	MOVQ keyHashes_base+48(FP), SI
	MOVQ keyHashes_len+56(FP), CX
	MOVQ rowHashes_base+72(FP), R9
	MOVQ row+96(FP), R10
	MOVQ hashMask+104(FP), R11
	MOVQ counts+112(FP), R12
	MOVQ $const_golden, R13
	MOVQ $-(1<<const_tagShift), R15
	XORL BX, BX
	JMP  more

	PCALIGN $32
entry:
	MOVQ    (SI)(BX*8), AX
	MULQ    R13
	XORQ    DX, AX
	ANDQ    R11, AX
	ROLQ    $8, AX
	MOVBLZX AX, DX
	ANDQ    R15, AX
	ORQ     R10, AX
	MOVQ    AX, entry_place(DI)
	MOVQ    (R9)(BX*8), AX
	MOVQ    AX, entry_rowHash(DI)
	MOVB    DX, (R8)(BX*1)
	ADDW    $1, (R12)(DX*2)
	ADDQ    $entry__size, DI
	INCQ    R10
	INCQ    BX

more:
	CMPQ BX, CX
	JLT  entry
	RET

// func scatter(grouped, entries []entry, partitions []uint8, next *[indexPartitions]uint32)
TEXT ·scatter(SB), NOSPLIT, $0-80
	MOVQ grouped_base+0(FP), DI
	MOVQ entries_base+24(FP), SI
	MOVQ entries_len+32(FP), CX
	MOVQ partitions_base+48(FP), R8
	MOVQ next+72(FP), R9
	ADDQ R8, CX
	JMP  more

entry:
	MOVBLZX    (R8), AX
	MOVL       (R9)(AX*4), DX
	LEAL       1(DX), BX
	MOVL       BX, (R9)(AX*4)
	SHLQ       $4, DX
	MOVOU      (SI), X0
	MOVOU      X0, (DI)(DX*1)
	PREFETCHT1 64(DI)(DX*1)
	ADDQ       $16, SI
	INCQ       R8

more:
	CMPQ R8, CX
	JCS  entry
	RET

// func putPlainMembers(dst []byte, object []member, cells [][]byte) (size, done int)
TEXT ·putPlainMembers(SB), NOSPLIT, $0-88
	MOVQ   dst_base+0(FP), DI
	MOVQ   object_base+24(FP), R8
	MOVQ   cells_base+48(FP), R9
	XORL   R10, R10
	MOVQ   $0x1f1f1f1f1f1f1f1f, AX
	MOVQ   AX, X1
	PSHUFD $0, X1, X1
	MOVQ   $0x2222222222222222, AX
	MOVQ   AX, X2
	PSHUFD $0, X2, X2
	MOVQ   $0x5c5c5c5c5c5c5c5c, AX
	MOVQ   AX, X3
	PSHUFD $0, X3, X3
	JMP    more

member:
	MOVQ member_lead(R8), SI
	MOVQ member_lead+8(R8), CX
	XORL BX, BX

lead:
	MOVOU (SI)(BX*1), X0
	MOVOU X0, (DI)(BX*1)
	MOVOU 16(SI)(BX*1), X0
	MOVOU X0, 16(DI)(BX*1)
	ADDQ  $32, BX
	CMPQ  BX, CX
	JLT   lead
	LEAQ  (DI)(CX*1), DX
	MOVQ  member_column(R8), AX
	LEAQ  (AX)(AX*2), AX
	MOVQ  (R9)(AX*8), SI
	MOVQ  8(R9)(AX*8), CX
	XORL  BX, BX

block:
	MOVOU    (SI)(BX*1), X0
	MOVOU    X0, (DX)(BX*1)
	MOVO     X0, X4
	MOVO     X0, X5
	PMAXUB   X1, X0
	PCMPEQB  X1, X0
	PCMPEQB  X2, X4
	PCMPEQB  X3, X5
	POR      X4, X0
	POR      X5, X0
	PMOVMSKB X0, AX
	ORL      $1<<16, AX
	TZCNTL   AX, AX // runs as BSF on CPUs without it
	ADDQ     AX, BX
	CMPQ     BX, CX
	JGE      plain
	CMPL     AX, $16
	JEQ      block
	JMP      done

plain:
	LEAQ (DX)(CX*1), DI
	ADDQ $member__size, R8
	INCQ R10

more:
	CMPQ R10, object_len+32(FP)
	JLT  member

done:
	SUBQ dst_base+0(FP), DI
	MOVQ DI, size+72(FP)
	MOVQ R10, done+80(FP)
	RET
