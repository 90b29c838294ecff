//go:build !purego

#include "textflag.h"

// Both products keep the tile in Y0-Y11, two registers to a row. SI and R8 point
// into rows 0 and 3, which are DX bytes long, and BX into the panel, which ends at CX.

#define CLEAR(a, b, c, d) \
	VPXOR a, a, a; VPXOR b, b, b; VPXOR c, c, c; VPXOR d, d, d

#define START \
	CLEAR(Y0, Y1, Y2, Y3); CLEAR(Y4, Y5, Y6, Y7); CLEAR(Y8, Y9, Y10, Y11); \
	LEAQ (SI)(DX*2), R8; \
	ADDQ DX, R8

// STEP multiplies 4 bytes of each row, at offset, by 64 bytes of the panel.
#define STEP(ROW, offset) \
	VMOVDQU (offset*16)(BX), Y12; \
	VMOVDQU (offset*16+32)(BX), Y13; \
	ROW(offset(SI), Y0, Y1); \
	ROW(offset(SI)(DX*1), Y2, Y3); \
	ROW(offset(SI)(DX*2), Y4, Y5); \
	ROW(offset(R8), Y6, Y7); \
	ROW(offset(R8)(DX*1), Y8, Y9); \
	ROW(offset(R8)(DX*2), Y10, Y11)

#define INT_ROW(from, left, right) \
	VBROADCASTSS from, Y14; \
	VPMADDWD     Y12, Y14, Y15; \
	VPMADDWD     Y13, Y14, Y14; \
	VPADDD       Y15, left, left; \
	VPADDD       Y14, right, right

#define FLOAT_ROW(from, left, right) \
	VBROADCASTSS from, Y14; \
	VFMADD231PS  Y12, Y14, left; \
	VFMADD231PS  Y13, Y14, right

#define STORE(left, right) \
	VMOVUPS left, (DI); \
	VMOVUPS right, 32(DI); \
	LEAQ    (DI)(AX*4), DI

#define SCALE(row, left, right) \
	VBROADCASTSS (row*4)(SI), Y14; \
	VCVTDQ2PS    left, left; \
	VCVTDQ2PS    right, right; \
	VMULPS       Y14, left, left; \
	VMULPS       Y14, right, right; \
	VFMADD213PS  (BX), Y12, left; \
	VFMADD213PS  32(BX), Y13, right; \
	STORE(left, right)

TEXT ·intTileSIMD(SB), NOSPLIT, $0-152
	MOVQ dst_base+0(FP), DI
	MOVQ stride+24(FP), AX
	MOVQ rows_base+32(FP), SI
	MOVQ panel_base+56(FP), BX
	MOVQ panel_len+64(FP), DX
	LEAQ (BX)(DX*2), CX
	SHRQ $3, DX
	START
	PCALIGN $64

loop:
	STEP(INT_ROW, 0)
	STEP(INT_ROW, 4)
	STEP(INT_ROW, 8)
	STEP(INT_ROW, 12)
	ADDQ $16, SI
	ADDQ $16, R8
	ADDQ $256, BX
	CMPQ BX, CX
	JB   loop

	MOVQ    rowScale_base+80(FP), SI
	MOVQ    colScale_base+104(FP), CX
	MOVQ    bias_base+128(FP), BX
	VMOVUPS (CX), Y12
	VMOVUPS 32(CX), Y13
	SCALE(0, Y0, Y1)
	SCALE(1, Y2, Y3)
	SCALE(2, Y4, Y5)
	SCALE(3, Y6, Y7)
	SCALE(4, Y8, Y9)
	SCALE(5, Y10, Y11)
	VZEROUPPER
	RET

TEXT ·floatTileSIMD(SB), NOSPLIT, $0-88
	MOVQ dst_base+0(FP), DI
	MOVQ stride+24(FP), AX
	MOVQ rows_base+32(FP), SI
	MOVQ rowStride+56(FP), DX
	MOVQ panel_base+64(FP), BX
	MOVQ panel_len+72(FP), CX
	LEAQ (BX)(CX*4), CX
	SHLQ $2, DX
	START
	PCALIGN $64

loop:
	STEP(FLOAT_ROW, 0)
	ADDQ $4, SI
	ADDQ $4, R8
	ADDQ $64, BX
	CMPQ BX, CX
	JB   loop

	STORE(Y0, Y1)
	STORE(Y2, Y3)
	STORE(Y4, Y5)
	STORE(Y6, Y7)
	STORE(Y8, Y9)
	STORE(Y10, Y11)
	VZEROUPPER
	RET
