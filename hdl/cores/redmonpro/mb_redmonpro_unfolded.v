// RedMonPro's three multipliers in series, without a register: T = X*Y, Q = T*p' mod R and S = Q*p.
//
// R is 2^(K*DIGITS). sum_o is (T + S) / R, formed from the high halves alone: the low halves sum to R, unless that of
// T is zero.
module mb_redmonpro_unfolded #(
  parameter K      = 16,
  parameter DIGITS = 4,
  parameter HARD   = 1
) (
  input  wire [DIGITS*K-1:0] x_i,
  input  wire [DIGITS*K-1:0] y_i,
  input  wire [DIGITS*K-1:0] p_i,
  input  wire [DIGITS*K-1:0] p_inv_i,
  output wire [DIGITS*K:0]   sum_o
);
  localparam BITS = DIGITS * K;

  wire [BITS-1:0] t_high, t_low, q, s_high, unused_s_low;

  mb_redmonpro_product #(.K(K), .ROWS(DIGITS), .DIGITS(DIGITS), .HARD(HARD)) u_t (
    .clk_i(1'b0), .a_i(y_i), .b_i(x_i), .p_o({t_high, t_low})
  );
  mb_redmonpro_product #(.K(K), .ROWS(DIGITS), .DIGITS(DIGITS), .LOW_ONLY(1), .HARD(HARD)) u_q (
    .clk_i(1'b0), .a_i(t_low), .b_i(p_inv_i), .p_o(q)
  );
  mb_redmonpro_product #(.K(K), .ROWS(DIGITS), .DIGITS(DIGITS), .HARD(HARD)) u_s (
    .clk_i(1'b0), .a_i(q), .b_i(p_i), .p_o({s_high, unused_s_low})
  );

  assign sum_o = {1'b0, t_high} + {1'b0, s_high} + {{BITS{1'b0}}, |t_low};
endmodule
