//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The twin of decodePortably. It looks up the next entry before it copies a match, so that the two overlap.

#define D R8
#define BITS R9
#define COUNT R10 // only its lowest byte counts
#define IN SI
#define OUT DI
#define IN_LIMIT R11
#define OUT_LIMIT R12
#define FLOOR R13
#define ENTRY AX
#define LENGTH BX
#define FROM DX

#define REFILL \
	SHLXQ COUNT, (IN), CX \
	ORQ   CX, BITS \
	MOVL  COUNT, CX \
	NOTL  CX \
	ANDL  $56, CX \
	SHRL  $3, CX \
	ADDQ  CX, IN \
	ORL   $56, COUNT

#define LOOK_UP(table, width) \
	MOVL BITS, CX \
	ANDL $((1<<width)-1), CX \
	MOVL table(D)(CX*4), ENTRY

#define LOOK_UP_FURTHER(table, width) \
	TAKE \
	SHRL $const_valueShift, ENTRY \
	MOVL BITS, CX \
	ANDL $((1<<(const_longestCode-width))-1), CX \
	ADDL ENTRY, CX \
	MOVL table(D)(CX*4), ENTRY

#define TAKE \
	SHRXQ ENTRY, BITS, BITS \
	SUBL  ENTRY, COUNT

#define TAKE_LITERALS \
	TAKE \
	SHRL    $const_codeShift, ENTRY \
	MOVL    ENTRY, CX \
	SHRL    $(const_valueShift-const_codeShift), CX \
	MOVW    CX, (OUT) \
	ANDL    $3, ENTRY \
	ADDQ    ENTRY, OUT

// The flags beside the code's length are clear here, so a shift can take its count as it stands.
#define TAKE_RANGE(to) \
	BZHIQ ENTRY, BITS, to \
	TAKE \
	RORXL $const_codeShift, ENTRY, CX \
	SHRXQ CX, to, to \
	SHRL  $const_valueShift, ENTRY \
	ADDQ  ENTRY, to

// func decodeBMI2(d *decoder, inLimit int) status
TEXT ·decodeBMI2(SB), NOSPLIT, $0-24
	MOVQ d+0(FP), D
	MOVQ decoder_bits(D), BITS
	MOVQ decoder_count(D), COUNT
	MOVQ decoder_ip(D), IN
	LEAQ decoder_in(D)(IN*1), IN
	MOVQ inLimit+8(FP), IN_LIMIT
	LEAQ decoder_in(D)(IN_LIMIT*1), IN_LIMIT
	MOVQ decoder_op(D), OUT
	LEAQ decoder_out(D)(OUT*1), OUT
	LEAQ (decoder_out+const_outLimit)(D), OUT_LIMIT
	MOVQ decoder_floor(D), FLOOR
	LEAQ decoder_out(D)(FLOOR*1), FLOOR
	REFILL
	LOOK_UP(decoder_lengths, const_lengthBits)

	PCALIGN $32
step:
	TESTL $const_isLiteral, ENTRY
	JZ    notLiteral
	TAKE_LITERALS
	LOOK_UP(decoder_lengths, const_lengthBits)
	TESTL $const_isLiteral, ENTRY
	JNZ   lastLiterals
	REFILL

notLiteral:
	TESTL $const_isSpecial, ENTRY
	JNZ   special

match:
	TAKE_RANGE(LENGTH)
	LOOK_UP(decoder_distances, const_distanceBits)
	TESTL $const_isSpecial, ENTRY
	JNZ   specialDistance

distance:
	TAKE_RANGE(R14)
	MOVQ OUT, FROM
	SUBQ R14, FROM
	CMPQ FROM, FLOOR
	JLT  corrupt
	REFILL
	LOOK_UP(decoder_lengths, const_lengthBits)
	ADDQ OUT, LENGTH
	CMPQ R14, $16
	JLT  near

far:
	MOVOU (FROM), X0
	MOVOU X0, (OUT)
	ADDQ  $16, FROM
	ADDQ  $16, OUT
	CMPQ  OUT, LENGTH
	JLT   far
	MOVQ  LENGTH, OUT

next:
	CMPQ IN, IN_LIMIT
	JGE  atLimit
	CMPQ OUT, OUT_LIMIT
	JLT  step

atLimit:
	MOVQ $const_atLimit, ret+16(FP)

done:
	MOVQ    BITS, decoder_bits(D)
	MOVBQZX COUNT, COUNT
	MOVQ    COUNT, decoder_count(D)
	LEAQ    decoder_in(D), CX
	SUBQ    CX, IN
	MOVQ    IN, decoder_ip(D)
	LEAQ    decoder_out(D), CX
	SUBQ    CX, OUT
	MOVQ    OUT, decoder_op(D)
	RET

lastLiterals:
	TAKE_LITERALS
	LOOK_UP(decoder_lengths, const_lengthBits)
	REFILL
	JMP next

// Each move is right as far as the distance, which is the period, and the next one starts there.
near:
	MOVOU (FROM), X0

repeat:
	MOVOU X0, (OUT)
	ADDQ  R14, OUT
	CMPQ  OUT, LENGTH
	JLT   repeat
	MOVQ  LENGTH, OUT
	JMP   next

special:
	TESTL $const_isSubtable, ENTRY
	JZ    endOrNothing
	LOOK_UP_FURTHER(decoder_lengths, const_lengthBits)
	TESTL $const_isLiteral, ENTRY
	JNZ   lastLiterals
	TESTL $const_isSpecial, ENTRY
	JZ    match

endOrNothing:
	TESTL $const_isEnd, ENTRY
	JZ    corrupt
	TAKE
	MOVQ  $const_endOfBlock, ret+16(FP)
	JMP   done

specialDistance:
	TESTL $const_isSubtable, ENTRY
	JZ    corrupt
	LOOK_UP_FURTHER(decoder_distances, const_distanceBits)
	TESTL $const_isSpecial, ENTRY
	JZ    distance

corrupt:
	MOVQ $const_corrupt, ret+16(FP)
	JMP  done
