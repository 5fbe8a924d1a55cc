// How the AVX2 index kernels match a block.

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
