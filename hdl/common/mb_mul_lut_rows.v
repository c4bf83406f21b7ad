// The low P bits of an unsigned product of a long a_i and a short b_i, in LUT logic and without a clock.
//
// Each bit of b_i gates a row, and a tree of carry chains sums the rows. The gates are inside the chains' own LUTs, so
// ROWS rows take ROWS - 1 adders and nothing else. P is from the wider factor's width to LONG + ROWS.
//
// By its name and its ports the prover knows to show that it multiplies, and then takes each instance as one product.
module mb_mul_lut_rows #(
  parameter LONG = 18,
  parameter ROWS = 4,
  parameter P    = LONG + ROWS
) (
  input  wire [LONG-1:0] a_i,
  input  wire [ROWS-1:0] b_i,
  output wire [P-1:0]    p_o
);
  // The lower rows are a power of two in number, so that they all pair up.
  localparam CUT       = (1 << $clog2(ROWS)) / 2;
  localparam UPPER     = P - CUT;
  localparam LOW_P     = LONG + CUT < P ? LONG + CUT : P;
  localparam HIGH_LONG = LONG < UPPER ? LONG : UPPER;

  // Values are padded to one width here, and only their low bits are used.
  /* verilator lint_off UNUSEDSIGNAL */
  wire [P+LONG-1:0] row = {{P{1'b0}}, a_i};

  generate
    if (P < LONG || P < ROWS || P > LONG + ROWS) begin : gen_illegal
      illegal_parameter_P_must_be_from_the_wider_factor_to_LONG_plus_ROWS u_stop ();
    end else if (ROWS == 1) begin : gen_one_row
      assign p_o = row[P-1:0] & {P{b_i[0]}};
    end else if (ROWS == 2) begin : gen_two_rows
      assign p_o[0] = a_i[0] & b_i[0];

      mb_add #(.W(UPPER)) u_add (
        .a_i(row[1 +: UPPER]), .a_en_i(b_i[0]), .b_i(row[0 +: UPPER]), .b_en_i(b_i[1]), .carry_i(1'b0),
        .sum_o(p_o[P-1:1])
      );
    end else begin : gen_tree
      wire [LOW_P-1:0]   low;
      wire [UPPER-1:0]   high;
      wire [P+LOW_P-1:0] padded = {{P{1'b0}}, low};

      mb_mul_lut_rows #(.LONG(LONG), .ROWS(CUT), .P(LOW_P)) u_low (
        .a_i(a_i), .b_i(b_i[CUT-1:0]), .p_o(low)
      );
      mb_mul_lut_rows #(.LONG(HIGH_LONG), .ROWS(ROWS - CUT), .P(UPPER)) u_high (
        .a_i(a_i[HIGH_LONG-1:0]), .b_i(b_i[ROWS-1:CUT]), .p_o(high)
      );
      mb_add #(.W(UPPER)) u_add (
        .a_i(padded[CUT +: UPPER]), .a_en_i(1'b1), .b_i(high), .b_en_i(1'b1), .carry_i(1'b0), .sum_o(p_o[P-1:CUT])
      );

      assign p_o[CUT-1:0] = low[CUT-1:0];
    end
  endgenerate
  /* verilator lint_on UNUSEDSIGNAL */
endmodule
