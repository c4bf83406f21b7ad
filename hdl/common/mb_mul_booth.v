// An unsigned W x W product in LUTs, with the timing that mb_mul_piped gives for them. W is at least 6.
//
// Three bits of a_i make one row, so a product of two bits takes about two thirds of a LUT. The last adder is here,
// since above 20 bits it is cut in two at bit LOW. Without SKEWED, high_o comes with low_o, and if the adder is cut
// both are a clock later.
module mb_mul_booth #(
  parameter W      = 23,
  parameter LOW    = 22,
  parameter SKEWED = 1
) (
  input  wire               clk_i,
  input  wire [W-1:0]       a_i,
  input  wire [W-1:0]       b_i,
  output wire [LOW-1:0]     low_o,
  output wire [2*W-LOW-1:0] high_o
);
  // A zero above a_i keeps the top digit from being negative.
  localparam DIGITS = (W + 3) / 3, DEPTH = $clog2(DIGITS) - 1, HALF = 1 << DEPTH;
  localparam LOWER  = DIGITS - HALF / 2 < HALF ? DIGITS - HALF / 2 : HALF, UPPER = DIGITS - LOWER;
  localparam START  = 3 * (LOWER - 1), HIGH = 2 * W - LOW;
  localparam CUT    = W > 20;

  wire [W+3*LOWER+DEPTH-1:0] lower;
  wire                       owed;

  // Values are padded to one width here, and only their low bits are used.
  /* verilator lint_off UNUSEDSIGNAL */
  wire [W+3:0]                bits = {3'b000, a_i, 1'b0};
  wire [W+3*UPPER+DEPTH-1:0]  upper;
  wire                        nothing_owed;
  wire [3*W+DEPTH+2:0]        u = {{2*W+3-3*LOWER{lower[W+3*LOWER+DEPTH-1]}}, lower};
  wire [W+3*DIGITS+DEPTH-1:0] v = {upper, {3*LOWER{1'b0}}};
  /* verilator lint_on UNUSEDSIGNAL */

  mb_booth_tree #(.LONG(W), .DIGITS(LOWER), .DEPTH(DEPTH)) u_lower (
    .clk_i(clk_i), .bits_i(bits[3*LOWER:0]), .long_i(b_i), .p_o(lower), .owed_o(owed)
  );
  mb_booth_tree #(.LONG(W), .DIGITS(UPPER), .DEPTH(DEPTH)) u_upper (
    .clk_i(clk_i), .bits_i(bits[3*DIGITS:3*LOWER]), .long_i(b_i), .p_o(upper), .owed_o(nothing_owed)
  );

  reg [LOW-1:0]  low_q;
  reg [HIGH-1:0] high_q;

  generate
    if (CUT) begin : gen_cut
      wire [LOW-START:0] low;
      wire [HIGH-1:0]    high;
      reg  [HIGH-1:0]    u_q, v_q;
      reg                carry_q;

      mb_add #(.W(LOW - START + 1)) u_low (
        .a_i({1'b0, u[LOW-1:START]}), .a_en_i(1'b1), .b_i({1'b0, v[LOW-1:START]}), .b_en_i(1'b1), .carry_i(owed),
        .sum_o(low)
      );
      mb_add #(.W(HIGH)) u_high (.a_i(u_q), .a_en_i(1'b1), .b_i(v_q), .b_en_i(1'b1), .carry_i(carry_q), .sum_o(high));

      always @(posedge clk_i) begin
        {carry_q, low_q} <= {low, u[START-1:0]};
        {u_q, v_q}       <= {u[LOW +: HIGH], v[LOW +: HIGH]};
        high_q           <= high;
      end
    end else begin : gen_whole
      wire [2*W-1:START] sum;

      mb_add #(.W(2 * W - START)) u_add (
        .a_i(u[2*W-1:START]), .a_en_i(1'b1), .b_i(v[2*W-1:START]), .b_en_i(1'b1), .carry_i(owed), .sum_o(sum)
      );

      always @(posedge clk_i) {high_q, low_q} <= {sum, u[START-1:0]};
    end
  endgenerate

  mb_delay #(.WIDTH(LOW), .DEPTH(CUT && SKEWED == 0 ? 1 : 0)) u_low_wait (
    .clk_i(clk_i), .clear_i(1'b0), .d_i(low_q), .q_o(low_o)
  );
  mb_delay #(.WIDTH(HIGH), .DEPTH(!CUT && SKEWED != 0 ? 1 : 0)) u_high_wait (
    .clk_i(clk_i), .clear_i(1'b0), .d_i(high_q), .q_o(high_o)
  );
endmodule
