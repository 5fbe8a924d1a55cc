//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func cutAVX2(c *cutter, w *window)
TEXT ·cutAVX2(SB), NOSPLIT, $24-16
	MOVQ c+0(FP), DI
	MOVQ w+8(FP), R8
	MOVQ window_data(R8), SI
	MOVQ window_findings+findings_records(R8), AX
	LEAQ window_ends(R8)(AX*4), AX
	MOVQ AX, last-8(SP)
	MOVQ cutter_record(DI), AX
	LEAQ window_ends(R8)(AX*4), R9 // R9: the record's entry in ends
	MOVQ cutter_cell(DI), R10      // R10: cells so far
	MOVQ cutter_row(DI), AX
	MOVQ cutter_starts(DI), R11
	LEAQ (R11)(AX*4), R11
	SUBQ R9, R11                   // R11: from there to its entry in starts
	LEAQ (AX)(AX*2), AX
	MOVQ cutter_rows(DI), R12
	LEAQ (R12)(AX*4), R12          // R12: its row
	MOVL cutter_line(DI), R13      // R13: its line
	MOVQ cutter_cells(DI), R14

	IMUL3Q $group__size, cutter_groups+8(DI), AX
	ADDQ   cutter_groups(DI), AX
	MOVQ   AX, groupsEnd-16(SP)

	// Only where the last field is projected does a CR need to be cut off it.
	MOVL    cutter_least(DI), AX
	MOVBLZX window_findings+findings_special(R8), BX
	TESTQ   BX, BX
	CMOVLEQ BX, AX
	MOVL    AX, crWidth-24(SP)

	MOVL         cutter_base(DI), AX
	MOVQ         $0xffffffff00000000, BX
	ORQ          BX, AX
	VMOVQ        AX, X2
	VPBROADCASTQ X2, Y2 // Y2: adds base to Off and takes the separator off Len
	JMP          more

	PCALIGN $32
record:
	MOVL    (R9), AX
	MOVL    4(R9), DX
	SUBL    AX, DX                     // DX: width
	LEAQ    window_marks(R8)(AX*4), BX // BX: its marks
	MOVL    (BX), AX
	MOVL    cutter_base(DI), CX
	ADDL    AX, CX
	MOVL    CX, (R9)(R11*1)

lead:
	MOVBLZX (SI)(AX*1), CX
	INCL    AX
	CMPB    cutter_leads(DI)(CX*1), $const_leadUntold
	JEQ     lead
	JHI     done
	CMPL    DX, cutter_most(DI)
	JHI     surplus

counted:
	CMPL DX, cutter_least(DI)
	JCS  done
	MOVQ cutter_groups(DI), CX
	CMPQ CX, groupsEnd-16(SP)
	JEQ  row

group:
	MOVQ    group_first(CX), AX
	VMOVDQU group_picks(CX), Y0
	VPERMD  (BX)(AX*4), Y0, Y0
	VPSLLQ  $32, Y0, Y1
	VPADDD  Y2, Y0, Y0
	VPSUBD  Y1, Y0, Y0
	VMOVDQU Y0, (R14)(R10*8)
	ADDQ    group_count(CX), R10
	ADDQ    $group__size, CX
	CMPQ    CX, groupsEnd-16(SP)
	JNE     group
	CMPL    DX, crWidth-24(SP)
	JEQ     cr

row:
	MOVL R10, (R12)
	MOVL DX, 4(R12)
	MOVL R13, 8(R12)
	ADDQ $12, R12
	INCL R13
	ADDQ $4, R9

more:
	CMPQ R9, last-8(SP)
	JNE  record

done:
	LEAQ window_ends(R8), AX
	SUBQ AX, R9
	SHRQ $2, R9
	MOVQ R9, AX
	SUBQ cutter_record(DI), AX
	ADDQ AX, cutter_row(DI)
	MOVQ R9, cutter_record(DI)
	MOVQ R10, cutter_cell(DI)
	MOVL R13, cutter_line(DI)
	VZEROUPPER
	RET

cr:
	MOVL  (BX)(DX*4), AX
	CMPL  AX, $2
	JCS   row
	XORL  CX, CX
	CMPB  -2(SI)(AX*1), $0x0d
	SETEQ CX
	SUBL  CX, -4(R14)(R10*8)
	JMP   row

	// The surplus fields are empty if they take up only their separators and the line ending.
surplus:
	MOVL  (BX)(DX*4), AX
	MOVL  cutter_most(DI), R15
	SUBL  R15, DX
	CMPL  DX, cutter_spare(DI)
	JHI   done
	XORL  CX, CX
	CMPB  -2(SI)(AX*1), $0x0d
	SETEQ CX
	ANDL  window_csv(R8), CX
	ADDL  CX, DX
	SUBL  (BX)(R15*4), AX
	CMPL  AX, DX
	JNE   done
	MOVL  R15, DX
	JMP   counted

// func unquoteAMD64(cells []sdk.Span, data []byte, quote byte) (found bool)
TEXT ·unquoteAMD64(SB), NOSPLIT, $0-57
	MOVQ    cells_base+0(FP), DI
	MOVQ    cells_len+8(FP), CX
	MOVQ    data_base+24(FP), SI
	MOVBLZX quote+48(FP), R8
	MOVQ    $0xfffffffe00000001, R9 // adds 1 to Off and takes 2 off Len
	LEAQ    (DI)(CX*8), DI
	MOVB    $0, found+56(FP)
	NEGQ    CX
	JZ      done

	// Often only columns that were not asked for have quotes.
plain:
	MOVL (DI)(CX*8), BX
	CMPB R8, (SI)(BX*1)
	JEQ  quoted
	INCQ CX
	JNZ  plain
	RET

quoted:
	MOVB $1, found+56(FP)

	PCALIGN $32
cell:
	MOVQ    (DI)(CX*8), AX
	MOVL    AX, BX
	LEAQ    (AX)(R9*1), DX
	CMPB    R8, (SI)(BX*1)
	CMOVQEQ DX, AX
	MOVQ    AX, (DI)(CX*8)
	INCQ    CX
	JNZ     cell

done:
	RET
