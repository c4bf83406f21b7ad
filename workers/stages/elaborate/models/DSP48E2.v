// The DSP slice of UltraScale parts (UG579), in all its modes. Results that have no meaning are x.
// The product and the sums are whole words, for the prover.
module DSP48E2 #(
  parameter integer AREG = 1, BREG = 1, ACASCREG = 1, BCASCREG = 1, CREG = 1, DREG = 1, ADREG = 1, MREG = 1, PREG = 1,
  parameter integer INMODEREG = 1, OPMODEREG = 1, ALUMODEREG = 1, CARRYINREG = 1, CARRYINSELREG = 1,
  parameter [127:0] A_INPUT = "DIRECT", B_INPUT = "DIRECT", AMULTSEL = "A", BMULTSEL = "B", PREADDINSEL = "A",
  parameter [127:0] USE_MULT = "MULTIPLY", USE_SIMD = "ONE48", USE_WIDEXOR = "FALSE", XORSIMD = "XOR24_48_96",
  parameter [127:0] USE_PATTERN_DETECT = "NO_PATDET", SEL_PATTERN = "PATTERN", SEL_MASK = "MASK",
  parameter [127:0] AUTORESET_PATDET = "NO_RESET", AUTORESET_PRIORITY = "RESET",
  parameter [47:0]  PATTERN = 0, MASK = 48'h3fff_ffff_ffff, RND = 0,
  parameter [8:0]   IS_OPMODE_INVERTED = 0,
  parameter [4:0]   IS_INMODE_INVERTED = 0,
  parameter [3:0]   IS_ALUMODE_INVERTED = 0,
  parameter [0:0]   IS_CLK_INVERTED = 0, IS_CARRYIN_INVERTED = 0, IS_RSTA_INVERTED = 0, IS_RSTB_INVERTED = 0,
  parameter [0:0]   IS_RSTC_INVERTED = 0, IS_RSTD_INVERTED = 0, IS_RSTM_INVERTED = 0, IS_RSTP_INVERTED = 0,
  parameter [0:0]   IS_RSTCTRL_INVERTED = 0, IS_RSTINMODE_INVERTED = 0, IS_RSTALUMODE_INVERTED = 0,
  parameter [0:0]   IS_RSTALLCARRYIN_INVERTED = 0,
  // Not the maker's. A DSP48E1 has a narrower factor, and hands on the sign of its product rather than a second carry.
  parameter [0:0]   AS_DSP48E1 = 0,
  localparam        WIDE = AS_DSP48E1 ? 25 : 27
) (
  input  wire        CLK,
  input  wire [29:0] A, ACIN,
  input  wire [17:0] B, BCIN,
  input  wire [47:0] C, PCIN,
  input  wire [WIDE-1:0] D,
  input  wire        CARRYIN, CARRYCASCIN, MULTSIGNIN,

  input  wire [8:0]  OPMODE,
  input  wire [4:0]  INMODE,
  input  wire [3:0]  ALUMODE,
  input  wire [2:0]  CARRYINSEL,
  input  wire        CEA1, CEA2, CEB1, CEB2, CEC, CED, CEAD, CEM, CEP, CECTRL, CEINMODE, CEALUMODE, CECARRYIN,
  input  wire        RSTA, RSTB, RSTC, RSTD, RSTM, RSTP, RSTCTRL, RSTINMODE, RSTALUMODE, RSTALLCARRYIN,

  output wire [47:0] P, PCOUT,
  output wire [29:0] ACOUT,
  output wire [17:0] BCOUT,
  output wire [3:0]  CARRYOUT,
  output wire [7:0]  XOROUT,
  output wire        CARRYCASCOUT, MULTSIGNOUT, PATTERNDETECT, PATTERNBDETECT, OVERFLOW, UNDERFLOW
);
  localparam LANES = USE_SIMD == "FOUR12" ? 4 : USE_SIMD == "TWO24" ? 2 : 1;
  localparam LANE  = 48 / LANES;

  wire clk         = IS_CLK_INVERTED ? !CLK : CLK;
  wire reset_a     = RSTA ^ IS_RSTA_INVERTED;
  wire reset_b     = RSTB ^ IS_RSTB_INVERTED;
  wire reset_d     = RSTD ^ IS_RSTD_INVERTED;
  wire reset_m     = RSTM ^ IS_RSTM_INVERTED;
  wire reset_ctrl  = RSTCTRL ^ IS_RSTCTRL_INVERTED;
  wire reset_carry = RSTALLCARRYIN ^ IS_RSTALLCARRYIN_INVERTED;

  // Controls.
  wire [8:0] opmode;
  wire [4:0] inmode;
  wire [3:0] alumode;
  wire [2:0] carry_source;
  wire       carry_pin;
  mb_dsp_register #(9, OPMODEREG) u_opmode (clk, reset_ctrl, CECTRL, OPMODE ^ IS_OPMODE_INVERTED, opmode);
  mb_dsp_register #(3, CARRYINSELREG) u_carry_source (clk, reset_ctrl, CECTRL, CARRYINSEL, carry_source);
  mb_dsp_register #(1, CARRYINREG) u_carry_pin (clk, reset_carry, CECARRYIN, CARRYIN ^ IS_CARRYIN_INVERTED, carry_pin);
  mb_dsp_register #(5, INMODEREG) u_inmode (
    clk, RSTINMODE ^ IS_RSTINMODE_INVERTED, CEINMODE, INMODE ^ IS_INMODE_INVERTED, inmode
  );
  mb_dsp_register #(4, ALUMODEREG) u_alumode (
    clk, RSTALUMODE ^ IS_RSTALUMODE_INVERTED, CEALUMODE, ALUMODE ^ IS_ALUMODE_INVERTED, alumode
  );

  // Operands. With one register on A or B, the first lies beside the second; with none, the first is held at 0.
  wire [29:0] a0 = A_INPUT == "CASCADE" ? ACIN : A;
  wire [17:0] b0 = B_INPUT == "CASCADE" ? BCIN : B;
  wire [29:0] a1, a2;
  wire [17:0] b1, b2;
  wire [47:0] c;
  wire [WIDE-1:0] d;
  mb_dsp_register #(30, AREG) u_a1 (clk, reset_a, CEA1, AREG == 0 ? 30'd0 : a0, a1);
  mb_dsp_register #(30, AREG) u_a2 (clk, reset_a, CEA2, AREG == 2 ? a1 : a0, a2);
  mb_dsp_register #(18, BREG) u_b1 (clk, reset_b, CEB1, BREG == 0 ? 18'd0 : b0, b1);
  mb_dsp_register #(18, BREG) u_b2 (clk, reset_b, CEB2, BREG == 2 ? b1 : b0, b2);
  mb_dsp_register #(48, CREG) u_c (clk, RSTC ^ IS_RSTC_INVERTED, CEC, C, c);
  mb_dsp_register #(WIDE, DREG) u_d (clk, reset_d, CED, D, d);
  assign ACOUT = ACASCREG == AREG ? a2 : a1;
  assign BCOUT = BCASCREG == BREG ? b2 : b1;

  // Pre-adder.
  wire [WIDE-1:0] a        = PREADDINSEL == "A" && inmode[1] ? 0 : inmode[0] ? a1[WIDE-1:0] : a2[WIDE-1:0];
  wire [17:0]     b        = PREADDINSEL == "B" && inmode[1] ? 18'd0 : inmode[4] ? b1 : b2;
  wire [WIDE-1:0] addend   = PREADDINSEL == "B" ? {{(WIDE - 18){b[17]}}, b} : a;
  wire [WIDE-1:0] d_chosen = inmode[2] ? d : 0;
  wire [WIDE-1:0] ad;
  mb_dsp_register #(WIDE, ADREG) u_ad (clk, reset_d, CEAD, inmode[3] ? d_chosen - addend : d_chosen + addend, ad);

  // Multiplier. Its two partial products add up to the product plus 2^48, unless their register has just been reset.
  wire signed [WIDE-1:0] left    = AMULTSEL == "AD" ? ad : a;
  wire signed [17:0]     right   = BMULTSEL == "AD" ? ad[17:0] : b;
  wire        [44:0]     product = left * right;
  wire        [44:0]     m;
  wire                   m_biased, same_signs;
  mb_dsp_register #(45, MREG) u_m (clk, reset_m, CEM, USE_MULT == "NONE" ? 45'd0 : product, m);
  mb_dsp_register #(1, MREG) u_m_biased (clk, reset_m, CEM, 1'b1, m_biased);
  mb_dsp_register #(1, MREG) u_same_signs (clk, reset_carry, CEM, left[WIDE-1] == right[17], same_signs);

  // The four terms. Only a registered result can be fed back.
  wire [47:0] p          = PREG != 0 ? P : 48'bx;
  wire        carry_back = PREG != 0 ? CARRYCASCOUT : 1'bx;
  wire        multiplies = opmode[3:0] == 4'b0101;
  wire        is_logic   = alumode[3:2] != 0;
  wire [47:0] x_m        = multiplies && LANES == 1 && !is_logic ? {{3{m[44]}}, m} : 48'bx;
  wire        widens     = opmode[6:4] == 3'b100;
  wire [47:0] x_idle     = {46'd0, widens && !AS_DSP48E1 && MULTSIGNIN, 1'b0};
  wire [47:0] y_ones     = widens && AS_DSP48E1 ? {48{MULTSIGNIN}} : ~48'd0;
  wire [47:0] cascaded   = opmode[4] ? PCIN : 48'd0;
  wire [47:0] shifted    = opmode[4] ? {{17{PCIN[47]}}, PCIN[47:17]} : p;

  wire [47:0] w = opmode[8] ? (opmode[7] ? c : RND) : (opmode[7] ? p : 48'd0);
  wire [47:0] x = opmode[1] ? (opmode[0] ? {a2, b2} : p) : (opmode[0] ? x_m : x_idle);
  wire [47:0] y = opmode[3] ? (opmode[2] ? c : y_ones) : (opmode[2] && !multiplies ? 48'bx : 48'd0);
  wire [47:0] z_chosen = opmode[6] ? (opmode[5] ? {{17{p[47]}}, p[47:17]} : shifted)
                                   : (opmode[5] ? (opmode[4] ? c : p) : cascaded);
  wire [47:0] z = alumode[0] ? ~z_chosen : z_chosen;

  wire [7:0] carries  = {p[47], same_signs, !p[47], carry_back, PCIN[47], CARRYCASCIN, !PCIN[47], carry_pin};
  wire       carry_in = carries[carry_source];

  // Adder. The sum is apart from the wider one that gives the carries, since few designs read those.
  wire [47:0] sum;
  wire [3:0]  carry_out;
  wire        second_carry;
  for (genvar i = 0; i < LANES; i = i + 1) begin : gen_lane
    localparam LOW = i * LANE, SLOTS = 4 / LANES;
    wire [LANE-1:0] w_lane = w[LOW +: LANE], x_lane = x[LOW +: LANE], y_lane = y[LOW +: LANE], z_lane = z[LOW +: LANE];
    wire [LANE-1:0] carry  = {{(LANE - 1){1'b0}}, i == 0 && carry_in};
    wire            bias   = !AS_DSP48E1 && multiplies && m_biased && !m[44];
    wire [LANE+1:0] wide   = {2'd0, w_lane} + {1'b0, bias, x_lane} + {2'd0, y_lane} + {2'd0, z_lane} + {2'd0, carry};
    assign sum[LOW +: LANE] = w_lane + x_lane + y_lane + z_lane + carry;
    assign carry_out[SLOTS*(i+1)-1] = !is_logic && wide[LANE];
    if (SLOTS > 1) begin : gen_idle
      assign carry_out[SLOTS*i +: SLOTS-1] = {(SLOTS - 1){1'bx}};
    end
    if (i == LANES - 1) begin : gen_last
      assign second_carry = !is_logic && wide[LANE+1];
    end
  end

  wire [47:0] odd      = x ^ y ^ z;
  wire [47:0] majority = x & y | x & z | y & z;
  wire [47:0] bitwise  = !alumode[2] || opmode[8:7] != 0 ? 48'bx : alumode[3] ? majority : odd;
  wire [47:0] outcome  = is_logic ? bitwise : sum;
  wire [47:0] result   = alumode[1] ? ~outcome : outcome;

  // Wide XOR.
  wire [7:0] sixes;
  for (genvar i = 0; i < 8; i = i + 1) begin : gen_six
    assign sixes[i] = ^odd[6*i +: 6];
  end
  wire [7:0] groups = {sixes[7], ^sixes[7:6], ^sixes[7:4], ^sixes[5:4], ^sixes, ^sixes[3:2], ^sixes[3:0], ^sixes[1:0]};
  wire [7:0] parity = USE_WIDEXOR != "TRUE" ? 8'd0 : multiplies ? 8'bx : XORSIMD == "XOR12" ? sixes : groups;

  // Pattern detector.
  wire [47:0] differs = result ^ (SEL_PATTERN == "C" ? c : PATTERN);
  wire [47:0] ignored = USE_PATTERN_DETECT != "PATDET" ? ~48'd0
                      : SEL_MASK == "C" ? c
                      : SEL_MASK == "ROUNDING_MODE1" ? ~c << 1
                      : SEL_MASK == "ROUNDING_MODE2" ? ~c << 2 : MASK;
  wire matched, matched_inverse;
  wire missing    = !PATTERNDETECT && !PATTERNBDETECT;
  wire restarts   = PREG == 0 ? 1'b0
                  : AUTORESET_PATDET == "RESET_MATCH" ? PATTERNDETECT
                  : AUTORESET_PATDET == "RESET_NOT_MATCH" ? matched && !PATTERNDETECT : 1'b0;
  wire reset_p    = (RSTP ^ IS_RSTP_INVERTED) || restarts && (AUTORESET_PRIORITY == "RESET" || CEP);
  wire tracks     = USE_PATTERN_DETECT == "PATDET" && PREG != 0;
  assign OVERFLOW  = tracks ? missing && matched : 1'bx;
  assign UNDERFLOW = tracks ? missing && matched_inverse : 1'bx;

  // Results. CARRYOUT of Z - (W + X + Y + CIN) is inverted, and the cascade's is not.
  mb_dsp_register #(48, PREG) u_p (clk, reset_p, CEP, result, P);
  mb_dsp_register #(8, PREG) u_parity (clk, reset_p, CEP, parity, XOROUT);
  mb_dsp_register #(4, PREG) u_carry_out (clk, reset_p, CEP, carry_out ^ {4{&alumode[1:0]}}, CARRYOUT);
  mb_dsp_register #(1, PREG) u_carry_cascade (clk, reset_p, CEP, carry_out[3], CARRYCASCOUT);
  mb_dsp_register #(1, PREG) u_sign (
    clk, reset_p, CEP, !AS_DSP48E1 ? second_carry : widens ? MULTSIGNIN : m[44], MULTSIGNOUT
  );
  mb_dsp_register #(2, PREG) u_match (
    clk, reset_p, CEP, {&(~differs | ignored), &(differs | ignored)}, {PATTERNDETECT, PATTERNBDETECT}
  );
  mb_dsp_register #(2, PREG) u_matched (
    clk, reset_p, CEP, {PATTERNDETECT, PATTERNBDETECT}, {matched, matched_inverse}
  );
  assign PCOUT = P;
endmodule
