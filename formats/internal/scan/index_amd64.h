// The body of an index kernel; indexPortable is its twin. The including file loads DI with the
// window and defines:
//
//	SPREAD(from, V)      fill the vector V with a byte
//	LOAD                 load the block
//	MATCH(V, R)          set R to the mask of the block's bytes that equal V's; may change R15
//	MATCH2(V, W, R)      the same for bytes that equal either
//	LIST                 list the marks in AX and the endings in BX; may change AX to DX and R15
//
// SI: data, R8: the block's position plus 1, R9: marks so far, R10: the next of window.ends

// AFTER turns a mask into that of the bytes which follow its bits.
#define AFTER(mask, trail) \
	ADDQ trail, trail \
	MOVQ mask, trail  \
	ADCQ mask, mask

#define NEXT(loop) \
	ADDQ $64, R8               \
	CMPQ R8, window_data+8(DI) \
	JLE  loop

	MOVQ window_data(DI), SI
	MOVL $1, R8
	XORL R9, R9
	LEAQ window_ends+4(DI), R10
	SPREAD(window_ending(DI), ENDING)
	CMPB window_blanks(DI), $0
	JNE  blanks
	SPREAD(window_separator(DI), SEPARATOR)
	SPREAD(window_quote(DI), QUOTE)
	SPREAD(controls<>+0(SB), CR)
	MOVQ window_csv(DI), R12
	MOVQ $-1, R13                // R13: the previous block's marks

	PCALIGN $32
plain:
	LOAD
	MATCH2(QUOTE, CR, CX)
	TESTQ R12, CX
	JNZ   special
	MATCH(ENDING, BX)
	MATCH(SEPARATOR, AX)
	ORQ   BX, AX
	MOVQ  AX, R13
	LIST
	NEXT(plain)
	JMP   whole

	// Where there is one CR or quote there will be more, so a window never returns to a simpler loop.
special:
	MOVB $1, window_findings+findings_special(DI)
	MOVQ window_quoting(DI), R12
	XORL R14, R14 // R14: the trail of CRs

	PCALIGN $32
crlf:
	LOAD
	MATCH(QUOTE, CX)
	TESTQ R12, CX
	JNZ   quote
	MATCH(CR, DX)
	MATCH(ENDING, BX)
	MATCH(SEPARATOR, AX)
	ORQ   BX, AX
	MOVQ  AX, R13
	AFTER(DX, R14)
	ANDNQ DX, BX, CX // a CR with no LF
	JNZ   irregular
	LIST
	NEXT(crlf)
	JMP   whole

quote:
	MOVB     $1, window_findings+findings_quoted(DI)
	VPCMPEQB X15, X15, X15
	XORL     R11, R11 // R11: all ones within quotes
	XORL     R12, R12 // R12: the trail of quotes
	NOTQ     R13      // R13: of bare text

	PCALIGN $32
quoted:
	LOAD
	MATCH(QUOTE, CX)
	MATCH(ENDING, BX)
	MATCH(SEPARATOR, AX)
	MATCH(CR, DX)
	ORQ        BX, AX
	VMOVQ      CX, X14
	VPCLMULQDQ $0, X15, X14, X14
	VMOVQ      X14, R15
	XORQ       R15, R11 // R11: the bytes within quotes

	AFTER(CX, R12)                 // CX: the bytes after quotes, R12: the quotes
	SHRQ $3, R8
	MOVQ CX, R15
	ANDQ R12, R15
	ANDQ R11, R15
	MOVQ R15, window_doubled(DI)(R8*1)
	ORQ  R15, window_findings+findings_anyDoubled(DI)
	MOVQ BX, R15
	ANDQ R11, R15
	MOVQ R15, window_breaks(DI)(R8*1)
	ORQ  R15, window_findings+findings_anyBreak(DI)
	LEAQ 1(R8*8), R8

	ANDNQ AX, R11, AX
	ANDNQ BX, R11, BX
	ANDNQ DX, R11, DX
	LEAQ  (AX)(DX*1), R15
	ORQ   R12, R15
	ORQ   R11, R15
	NOTQ  R15                      // R15: bare text
	SARQ  $63, R11
	ANDQ  R15, CX                  // text after a closing quote
	AFTER(R15, R13)
	ANDQ  R12, R15                 // a quote after text
	AFTER(DX, R14)
	ANDNQ DX, BX, DX               // a CR with no LF
	ORQ   R15, CX
	ORQ   DX, CX
	JNZ   irregular
	LIST
	NEXT(quoted)
	JMP   whole

irregular:
	TZCNTQ CX, CX
	LEAQ   -1(R8)(CX*1), R12
	LIST
	JMP    done

blanks:
	SPREAD(controls<>+1(SB), SEPARATOR)
	SPREAD(controls<>+2(SB), QUOTE)
	MOVQ $-1, R13 // R13: the trail of blanks and endings

	PCALIGN $32
words:
	LOAD
	MATCH(ENDING, BX)
	MATCH2(SEPARATOR, QUOTE, AX)
	MOVQ  AX, CX
	ORQ   BX, CX
	AFTER(CX, R13)
	ANDNQ AX, CX, AX
	ORQ   BX, AX
	LIST
	NEXT(words)

whole:
	LEAQ -1(R8), R12

done:
	MOVQ R12, window_findings+findings_reach(DI)
	LEAQ window_ends+4(DI), AX
	SUBQ AX, R10
	SHRQ $2, R10
	MOVQ R10, window_findings+findings_records(DI)
	VZEROUPPER
	RET
