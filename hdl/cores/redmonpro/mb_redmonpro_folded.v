// RedMonPro's three multipliers folded onto one of ROWS x DIGITS digits, with a binary accumulator.
//
// With STEPS = ceil(DIGITS/ROWS), finish_o is high in clock 2*max(STEPS, 3) + STEPS + 3 after the edge that samples
// start_i, and the operands must hold until then. In that clock sum_o is (T + S) / R, as in mb_redmonpro_unfolded. From
// then until the next start it holds what result_i was in that clock.
module mb_redmonpro_folded #(
  parameter K      = 16,
  parameter DIGITS = 16,
  parameter ROWS   = 4,
  parameter HARD   = 1
) (
  input  wire                clk_i,
  input  wire                rst_i,
  input  wire                idle_i,
  input  wire                start_i,
  output wire                finish_o,

  input  wire [DIGITS*K-1:0] x_i,
  input  wire [DIGITS*K-1:0] y_i,
  input  wire [DIGITS*K-1:0] p_i,
  input  wire [DIGITS*K-1:0] p_inv_i,

  output reg  [DIGITS*K:0]   sum_o,
  input  wire [DIGITS*K:0]   result_i
);
  localparam BITS  = DIGITS * K;
  localparam GROUP = ROWS * K;
  localparam STEPS = (DIGITS + ROWS - 1) / ROWS;
  // Zero digits go in below Y, so that the last step ends exactly at R.
  localparam PAD   = STEPS * GROUP - BITS;

  wire [GROUP-1:0]      group;
  wire [BITS+GROUP-1:0] product;
  wire                  use_p_inv, use_p, begun, first, flowing, t_ends, s_ends;
  reg  [BITS-1:0]       high_q;
  reg  [GROUP-1:0]      low_q;
  reg                   in_t_q, t_low_set_q;

  mb_llmonpro_schedule #(.GROUP(GROUP), .STEPS(STEPS)) u_schedule (
    .clk_i(clk_i), .rst_i(rst_i), .idle_i(idle_i), .start_i(start_i),
    .y_i({y_i, {PAD{1'b0}}}), .low_i(low_q), .group_o(group),
    .use_p_inv_o(use_p_inv), .use_p_o(use_p), .begun_o(begun), .first_o(first),
    .flowing_o(flowing), .t_ends_o(t_ends), .s_ends_o(s_ends), .finish_o(finish_o)
  );

  mb_redmonpro_product #(.K(K), .ROWS(ROWS), .DIGITS(DIGITS), .HARD(HARD), .REGISTERED(1)) u_product (
    .clk_i(clk_i), .a_i(group), .b_i(use_p ? p_i : use_p_inv ? p_inv_i : x_i), .p_o(product)
  );

  always @(posedge clk_i) begin
    {high_q, low_q} <= product + {{GROUP{1'b0}}, first ? {BITS{1'b0}} : high_q};

    if (begun) begin
      in_t_q      <= 1'b1;
      t_low_set_q <= 1'b0;
      sum_o       <= {BITS+1{1'b0}};
    end else begin
      if (t_ends)                      in_t_q      <= 1'b0;
      if (in_t_q && flowing && |low_q) t_low_set_q <= 1'b1;

      if (finish_o)              sum_o <= result_i;
      else if (t_ends || s_ends) sum_o <= sum_o + {1'b0, high_q} + {{BITS{1'b0}}, t_low_set_q && !in_t_q};
    end
  end
endmodule
