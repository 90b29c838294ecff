//go:build !purego

#include "textflag.h"

// Each loop takes 16 floats at a time, with AX counting up to the length in CX.

#define LOW(base) (base)(AX*4)
#define HIGH(base) 32(base)(AX*4)
#define NEXT(label) ADDQ $16, AX; CMPQ AX, CX; JB label
#define RESTART XORQ AX, AX; VXORPS Y0, Y0, Y0; VXORPS Y1, Y1, Y1

// REDUCE folds the 16 lanes of Y0 and Y1 into every lane of Y0.
#define REDUCE(OP) \
	OP Y1, Y0, Y0; \
	VPERM2F128 $1, Y0, Y0, Y1; \
	OP Y1, Y0, Y0; \
	VPERMILPS $0x4e, Y0, Y1; \
	OP Y1, Y0, Y0; \
	VPERMILPS $0xb1, Y0, Y1; \
	OP Y1, Y0, Y0

TEXT ·quantizeSIMD(SB), NOSPLIT, $0-56
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	RESTART

squares:
	VMOVUPS     LOW(SI), Y2
	VMOVUPS     HIGH(SI), Y3
	VFMADD231PS Y2, Y2, Y0
	VFMADD231PS Y3, Y3, Y1
	NEXT(squares)

	REDUCE(VADDPS)
	VADDSS       ·quantizeConstants+0(SB), X0, X0
	VSQRTSS      X0, X0, X0
	VMOVSS       ·quantizeConstants+4(SB), X1
	VDIVSS       X1, X0, X2
	VMOVSS       X2, scale+48(FP)
	VDIVSS       X0, X1, X0
	VBROADCASTSS X0, Y4
	RESTART

round:
	VMULPS    LOW(SI), Y4, Y2
	VMULPS    HIGH(SI), Y4, Y3
	VCVTPS2DQ Y2, Y2
	VCVTPS2DQ Y3, Y3
	VPACKSSDW Y3, Y2, Y2
	VPERMQ    $0xd8, Y2, Y2
	VMOVDQU   Y2, (DI)(AX*2)
	VPSRLQ    $32, Y2, Y3
	VPMADDWD  Y2, Y3, Y3
	VPADDD    Y3, Y0, Y0
	NEXT(round)

	REDUCE(VPADDD)
	VMOVSS X0, excess+52(FP)
	VZEROUPPER
	RET

#define ADD_RESIDUAL(AT, sum) \
	VMOVUPS AT(DI), Y2; \
	VADDPS  AT(SI), Y2, Y2; \
	VMOVUPS Y2, AT(DI); \
	VADDPS  Y2, sum, sum

#define ADD_SQUARE(AT, sum) \
	VSUBPS      AT(DI), Y4, Y2; \
	VFMADD231PS Y2, Y2, sum

#define NORMALISE(AT) \
	VMOVUPS     AT(DI), Y2; \
	VSUBPS      Y4, Y2, Y2; \
	VMULPS      AT(BX), Y0, Y3; \
	VFMADD213PS AT(DX), Y3, Y2; \
	VMOVUPS     Y2, AT(DI)

TEXT ·addNormSIMD(SB), NOSPLIT, $0-100
	MOVQ x_base+0(FP), DI
	MOVQ x_len+8(FP), CX
	MOVQ residual_base+24(FP), SI
	MOVQ gain_base+48(FP), BX
	MOVQ bias_base+72(FP), DX
	RESTART
	VCVTSI2SSQ CX, X0, X5

sum:
	ADD_RESIDUAL(LOW, Y0)
	ADD_RESIDUAL(HIGH, Y1)
	NEXT(sum)

	REDUCE(VADDPS)
	VDIVSS       X5, X0, X0
	VBROADCASTSS X0, Y4     // the mean
	RESTART

squares:
	ADD_SQUARE(LOW, Y0)
	ADD_SQUARE(HIGH, Y1)
	NEXT(squares)

	REDUCE(VADDPS)
	VDIVSS       X5, X0, X0
	VMOVSS       epsilon+96(FP), X1
	VADDSS       X1, X0, X0
	VSQRTSS      X0, X0, X0
	VDIVSS       X0, X5, X0
	VDIVSS       X5, X0, X0
	VBROADCASTSS X0, Y0             // 1 over the deviation
	XORQ         AX, AX

scale:
	NORMALISE(LOW)
	NORMALISE(HIGH)
	NEXT(scale)
	VZEROUPPER
	RET

// HORNER takes one step of two polynomials: Y4 in Y2, and Y5 in Y3.
#define HORNER(coefficient) \
	VFMADD213PS coefficient, Y2, Y4; \
	VFMADD213PS coefficient, Y3, Y5

#define SQUARE VMULPS Y4, Y4, Y4; VMULPS Y5, Y5, Y5

#define FINISH_GELU(AT, magnitude, power) \
	VDIVPS       power, magnitude, power; \
	VMAXPS       AT(DI), Y0, magnitude; \
	VFNMADD231PS Y15, power, magnitude; \
	VMOVUPS      magnitude, AT(DI)

TEXT ·geluSIMD(SB), NOSPLIT, $0-24
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS ·geluConstants+0(SB), Y8
	VBROADCASTSS ·geluConstants+4(SB), Y9
	VBROADCASTSS ·geluConstants+8(SB), Y10
	VBROADCASTSS ·geluConstants+12(SB), Y11
	VBROADCASTSS ·geluConstants+16(SB), Y12
	VBROADCASTSS ·geluConstants+20(SB), Y13
	VBROADCASTSS ·geluConstants+24(SB), Y14
	VBROADCASTSS ·geluConstants+28(SB), Y15
	VPCMPEQD     Y7, Y7, Y7
	VPSRLD       $1, Y7, Y7                 // all but the sign bit
	RESTART

loop:
	VANDPS  LOW(DI), Y7, Y2
	VANDPS  HIGH(DI), Y7, Y3
	VMOVAPS Y8, Y4
	VMOVAPS Y8, Y5
	HORNER(Y9); HORNER(Y10); HORNER(Y11); HORNER(Y12); HORNER(Y13); HORNER(Y14)
	SQUARE; SQUARE; SQUARE; SQUARE
	FINISH_GELU(LOW, Y2, Y4)
	FINISH_GELU(HIGH, Y3, Y5)
	NEXT(loop)
	VZEROUPPER
	RET

// SPLIT parts x - max into a fraction and a whole number, shifted to a float's exponent.
#define SPLIT(AT, fraction, spare, exponent) \
	VADDPS  AT(DI), Y15, fraction; \
	VMAXPS  fraction, Y13, fraction; \
	VADDPS  Y14, fraction, exponent; \
	VSUBPS  Y14, exponent, spare; \
	VSUBPS  spare, fraction, fraction; \
	VPSLLD  $23, exponent, exponent; \
	VMOVAPS Y8, spare

#define JOIN(AT, power, exponent, sum) \
	VPADDD  exponent, power, power; \
	VMOVUPS power, AT(DI); \
	VADDPS  power, sum, sum

TEXT ·exp2SIMD(SB), NOSPLIT, $0-28
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS ·exp2Constants+0(SB), Y8
	VBROADCASTSS ·exp2Constants+4(SB), Y9
	VBROADCASTSS ·exp2Constants+8(SB), Y10
	VBROADCASTSS ·exp2Constants+12(SB), Y11
	VBROADCASTSS ·exp2Constants+16(SB), Y12
	VBROADCASTSS ·exp2Constants+20(SB), Y13
	VBROADCASTSS ·exp2Constants+24(SB), Y14
	XORQ         AX, AX
	VMOVUPS      (DI), Y0
	VMOVAPS      Y0, Y1

top:
	VMAXPS LOW(DI), Y0, Y0
	VMAXPS HIGH(DI), Y1, Y1
	NEXT(top)

	REDUCE(VMAXPS)
	VXORPS Y15, Y15, Y15
	VSUBPS Y0, Y15, Y15
	RESTART

powers:
	SPLIT(LOW, Y2, Y4, Y6)
	SPLIT(HIGH, Y3, Y5, Y7)
	HORNER(Y9); HORNER(Y10); HORNER(Y11); HORNER(Y12)
	JOIN(LOW, Y4, Y6, Y0)
	JOIN(HIGH, Y5, Y7, Y1)
	NEXT(powers)

	REDUCE(VADDPS)
	VMOVSS X0, ret+24(FP)
	VZEROUPPER
	RET
