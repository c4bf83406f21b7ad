// The DSP slice of the 7 series (UG479): a DSP48E2 with a narrower factor, and without its fourth term.
// Yosys's model adds in slices of 12 bits, which the prover cannot read as a sum, and differs from the maker's.
module DSP48E1 #(
  parameter integer AREG = 1, BREG = 1, ACASCREG = 1, BCASCREG = 1, CREG = 1, DREG = 1, ADREG = 1, MREG = 1, PREG = 1,
  parameter integer INMODEREG = 1, OPMODEREG = 1, ALUMODEREG = 1, CARRYINREG = 1, CARRYINSELREG = 1,
  parameter [127:0] A_INPUT = "DIRECT", B_INPUT = "DIRECT", USE_DPORT = "FALSE", USE_MULT = "MULTIPLY",
  parameter [127:0] USE_SIMD = "ONE48", USE_PATTERN_DETECT = "NO_PATDET", SEL_PATTERN = "PATTERN", SEL_MASK = "MASK",
  parameter [127:0] AUTORESET_PATDET = "NO_RESET",
  parameter [47:0]  PATTERN = 0, MASK = 48'h3fff_ffff_ffff,
  parameter [6:0]   IS_OPMODE_INVERTED = 0,
  parameter [4:0]   IS_INMODE_INVERTED = 0,
  parameter [3:0]   IS_ALUMODE_INVERTED = 0,
  parameter [0:0]   IS_CLK_INVERTED = 0, IS_CARRYIN_INVERTED = 0
) (
  input  wire        CLK,
  input  wire [29:0] A, ACIN,
  input  wire [17:0] B, BCIN,
  input  wire [47:0] C, PCIN,
  input  wire [24:0] D,
  input  wire        CARRYIN, CARRYCASCIN, MULTSIGNIN,

  input  wire [6:0]  OPMODE,
  input  wire [4:0]  INMODE,
  input  wire [3:0]  ALUMODE,
  input  wire [2:0]  CARRYINSEL,
  input  wire        CEA1, CEA2, CEB1, CEB2, CEC, CED, CEAD, CEM, CEP, CECTRL, CEINMODE, CEALUMODE, CECARRYIN,
  input  wire        RSTA, RSTB, RSTC, RSTD, RSTM, RSTP, RSTCTRL, RSTINMODE, RSTALUMODE, RSTALLCARRYIN,

  output wire [47:0] P, PCOUT,
  output wire [29:0] ACOUT,
  output wire [17:0] BCOUT,
  output wire [3:0]  CARRYOUT,
  output wire        CARRYCASCOUT, MULTSIGNOUT, PATTERNDETECT, PATTERNBDETECT, OVERFLOW, UNDERFLOW
);
  wire [7:0] unused_parity;

  DSP48E2 #(
    .AS_DSP48E1(1), .AMULTSEL(128'(USE_DPORT == "TRUE" ? "AD" : "A")),
    .IS_OPMODE_INVERTED({2'b00, IS_OPMODE_INVERTED}),
    .AREG(AREG), .BREG(BREG), .ACASCREG(ACASCREG), .BCASCREG(BCASCREG), .CREG(CREG), .DREG(DREG), .ADREG(ADREG),
    .MREG(MREG), .PREG(PREG), .INMODEREG(INMODEREG), .OPMODEREG(OPMODEREG), .ALUMODEREG(ALUMODEREG),
    .CARRYINREG(CARRYINREG), .CARRYINSELREG(CARRYINSELREG), .A_INPUT(A_INPUT), .B_INPUT(B_INPUT), .USE_MULT(USE_MULT),
    .USE_SIMD(USE_SIMD), .USE_PATTERN_DETECT(USE_PATTERN_DETECT), .SEL_PATTERN(SEL_PATTERN), .SEL_MASK(SEL_MASK),
    .AUTORESET_PATDET(AUTORESET_PATDET), .PATTERN(PATTERN), .MASK(MASK), .IS_INMODE_INVERTED(IS_INMODE_INVERTED),
    .IS_ALUMODE_INVERTED(IS_ALUMODE_INVERTED), .IS_CLK_INVERTED(IS_CLK_INVERTED),
    .IS_CARRYIN_INVERTED(IS_CARRYIN_INVERTED)
  ) u_slice (.OPMODE({2'b00, OPMODE}), .XOROUT(unused_parity), .*);
endmodule
