//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

// Each loop takes 16 floats at a time, with R2 going from R0 to R1. G0 holds a running total.

#define START ADD R1<<2, R0, R1; RESTART
#define RESTART MOVD R0, R2; CLEAR(0)
#define NEXT(label) CMP R1, R2; BLO label

// REDUCE folds G0 into every lane of V0.
#define REDUCE(PAIRS) PAIRS(1, 0, 0); PAIRS(3, 2, 2); PAIRS(2, 0, 0); PAIRS(0, 0, 0); PAIRS(0, 0, 0)

// CONSTANTS spreads eight floats over V24 to V31, one to a register.
#define CONSTANTS(table) MOVD $table(SB), R3; VLD4R.P 16(R3), G24; VLD4R (R3), G28

// HORNER takes one step of a polynomial in G4: to = from × G4 + coefficient.
#define HORNER(coefficient, from, to) FILL(coefficient, to); ZIP(F_MLA, 4, from, to)

TEXT ·quantizeSIMD(SB), NOSPLIT, $0-56
	MOVD dst_base+0(FP), R4
	MOVD src_base+24(FP), R0
	MOVD src_len+32(FP), R1
	START

squares:
	VLD1.P 64(R2), G4
	ZIP(F_MLA, 4, 4, 0)
	NEXT(squares)

	REDUCE(F_ADDP)
	MOVD   $·quantizeConstants(SB), R3
	FLDPS  (R3), (F1, F2)
	FADDS  F1, F0
	FSQRTS F0, F0
	FDIVS  F2, F0, F1
	FMOVS  F1, scale+48(FP)
	FDIVS  F0, F2, F0
	VDUP   V0.S[0], V8.S4
	RESTART

round:
	VLD4.P 64(R2), G4 // element i of every four goes to register 4+i
	EACH(F_MUL, 8, 4, 4)
	MAP(TO_INT, 4, 4)
	I_MLA(4, 6, 0)
	I_MLA(5, 7, 0)
	MAP(NARROW, 4, 4)
	VST4.P [V4.H4, V5.H4, V6.H4, V7.H4], 32(R4)
	NEXT(round)

	VADDV V0.S4, V0
	FMOVS F0, excess+52(FP)
	RET

TEXT ·addNormSIMD(SB), NOSPLIT, $0-100
	MOVD   x_base+0(FP), R0
	MOVD   x_len+8(FP), R1
	MOVD   residual_base+24(FP), R3
	MOVD   gain_base+48(FP), R4
	MOVD   bias_base+72(FP), R5
	SCVTFS R1, F16
	START

sum:
	VLD1   (R2), G4
	VLD1.P 64(R3), G8
	ZIP(F_ADD, 8, 4, 4)
	ZIP(F_ADD, 4, 0, 0)
	VST1.P G4, 64(R2)
	NEXT(sum)

	REDUCE(F_ADDP)
	FDIVS F16, F0
	VDUP  V0.S[0], V17.S4 // the mean
	RESTART

squares:
	VLD1.P 64(R2), G4
	EACH(F_SUB, 17, 4, 4)
	ZIP(F_MLA, 4, 4, 0)
	NEXT(squares)

	REDUCE(F_ADDP)
	FDIVS  F16, F0
	FMOVS  epsilon+96(FP), F1
	FADDS  F1, F0
	FSQRTS F0, F0
	FMOVS  $1.0, F1
	FDIVS  F0, F1
	VDUP   V1.S[0], V18.S4    // 1 over the deviation
	MOVD   R0, R2

scale:
	VLD1   (R2), G4
	VLD1.P 64(R4), G8
	VLD1.P 64(R5), G12
	EACH(F_SUB, 17, 4, 4)
	EACH(F_MUL, 18, 4, 4)
	ZIP(F_MLA, 8, 4, 12)
	VST1.P G12, 64(R2)
	NEXT(scale)
	RET

#define SQUARE ZIP(F_MUL, 8, 8, 8)

TEXT ·geluSIMD(SB), NOSPLIT, $0-24
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	CONSTANTS(·geluConstants)
	START

loop:
	VLD1   (R2), G16
	MAP(F_ABS, 16, 4)
	FILL(24, 8)
	HORNER(25, 8, 12); HORNER(26, 12, 8); HORNER(27, 8, 12)
	HORNER(28, 12, 8); HORNER(29, 8, 12); HORNER(30, 12, 8)
	SQUARE; SQUARE; SQUARE; SQUARE
	ZIP(F_DIV, 8, 4, 8)
	EACH(F_MAX, 0, 16, 16)
	EACH(F_MLS, 31, 8, 16)
	VST1.P G16, 64(R2)
	NEXT(loop)
	RET

TEXT ·exp2SIMD(SB), NOSPLIT, $0-28
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	CONSTANTS(·exp2Constants)
	START
	VLD1 (R0), G0

top:
	VLD1.P 64(R2), G4
	ZIP(F_MAX, 4, 0, 0)
	NEXT(top)

	REDUCE(F_MAXP)
	COPY(0, 20)
	RESTART

powers:
	VLD1   (R2), G4
	EACH(F_SUB, 20, 4, 4)
	EACH(F_MAX, 29, 4, 4)
	EACH(F_ADD, 30, 4, 16)
	EACH(F_SUB, 30, 16, 8)
	ZIP(F_SUB, 8, 4, 4)      // the fraction
	MAP(TO_EXPONENT, 16, 16) // the whole number
	FILL(24, 8)
	HORNER(25, 8, 12); HORNER(26, 12, 8); HORNER(27, 8, 12); HORNER(28, 12, 8)
	ZIP(I_ADD, 16, 8, 8)
	ZIP(F_ADD, 8, 0, 0)
	VST1.P G8, 64(R2)
	NEXT(powers)

	REDUCE(F_ADDP)
	FMOVS F0, ret+24(FP)
	RET
