// How the AVX2 index kernels match a block and list its record endings.

DATA controls<>+0(SB)/4, $"\r\t "
GLOBL controls<>(SB), RODATA|NOPTR, $4

#define ENDING Y4
#define SEPARATOR Y5
#define QUOTE Y6
#define CR Y7

#define SPREAD(from, V) VPBROADCASTB from, V

#define LOAD \
	VMOVDQU -1(SI)(R8*1), Y0 \
	VMOVDQU 31(SI)(R8*1), Y1

#define MASK(R) \
	VPMOVMSKB Y2, R    \
	VPMOVMSKB Y3, R15  \
	SHLQ      $32, R15 \
	ORQ       R15, R

#define MATCH(V, R) \
	VPCMPEQB V, Y0, Y2 \
	VPCMPEQB V, Y1, Y3 \
	MASK(R)

#define MATCH2(V, W, R) \
	VPCMPEQB V, Y0, Y2  \
	VPCMPEQB V, Y1, Y3  \
	VPCMPEQB W, Y0, Y8  \
	VPCMPEQB W, Y1, Y9  \
	VPOR     Y8, Y2, Y2 \
	VPOR     Y9, Y3, Y3 \
	MASK(R)

// A branch on each block's own count would often be mispredicted. So every block lists as many
// entries as the fullest so far, and the next overwrites those that are not real.
#define FULLEST(most) \
	CMPQ DX, most \
	JLE  2(PC)    \
	MOVQ DX, most \
	MOVQ most, DX

// COUNT_ENDS sets R15 to where the block's endings go, and DX to how many to list.
#define COUNT_ENDS \
	MOVQ    R10, R15         \
	POPCNTQ BX, DX           \
	LEAQ    (R10)(DX*4), R10 \
	FULLEST(ends-8(SP))

// END moves the first ending in BX to R15.
#define END \
	BLSMSKQ BX, CX    \
	ANDQ    AX, CX    \
	POPCNTQ CX, CX    \
	ADDL    R9, CX    \
	MOVL    CX, (R15) \
	BLSRQ   BX, BX
