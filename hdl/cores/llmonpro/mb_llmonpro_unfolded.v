// LLMonPro's three arrays in series, without a register: T = X*Y, Q = T*p' mod R and S = Q*p, with R = 2^(K*L).
//
// Sum i, of K + 2 bits, is T[L+i] + S[L+i], and carry_o is what the low halves of T and S carry into sum 0. Together
// they are worth (T + S) / R. X and Y have L digits of K + 1 bits; p has DIGITS and p' has L, of K bits.
module mb_llmonpro_unfolded #(
  parameter K      = 16,
  parameter DIGITS = 4,
  parameter L      = 4,
  parameter HARD   = 1
) (
  input  wire [L*(K+1)-1:0]          x_i,
  input  wire [L*(K+1)-1:0]          y_i,
  input  wire [DIGITS*K-1:0]         p_i,
  input  wire [L*K-1:0]              p_inv_i,

  output wire [(DIGITS+1)*(K+2)-1:0] sums_o,
  output wire [1:0]                  carry_o
);
  localparam D       = K + 1;
  localparam WIDTH   = K + $clog2(2 * L + 1);
  localparam T_COUNT = L + DIGITS + 1;
  // S is needed from digit L - 1 up, and that digit takes the high bits of column L - 2.
  localparam S_FIRST = L > 1 ? L - 2 : 0;
  localparam S_COUNT = T_COUNT - S_FIRST;

  localparam [WIDTH-K-1:0] NO_CARRY = 0;

  wire [T_COUNT*WIDTH-1:0] t_columns;
  wire [L*WIDTH-1:0]       q_columns;
  wire [S_COUNT*WIDTH-1:0] s_columns;
  wire [T_COUNT*D-1:0]     t;
  wire [L*D-1:0]           q;
  /* verilator lint_off UNUSEDSIGNAL */
  wire [S_COUNT*D-1:0]     s;
  wire [K+1:0]             pair;
  /* verilator lint_on UNUSEDSIGNAL */

  mb_llmonpro_array #(
    .K(K), .A_DIGITS(L), .B_DIGITS(L), .B_BITS(D), .COUNT(T_COUNT), .WIDTH(WIDTH), .HARD(HARD)
  ) u_t_array (.clk_i(1'b0), .a_i(y_i), .b_i(x_i), .columns_o(t_columns));
  mb_llmonpro_normalise #(.K(K), .COUNT(T_COUNT), .WIDTH(WIDTH)) u_t (
    .columns_i(t_columns), .carry_i(NO_CARRY), .digits_o(t)
  );

  mb_llmonpro_array #(
    .K(K), .A_DIGITS(L), .B_DIGITS(L), .B_BITS(K), .COUNT(L), .WIDTH(WIDTH), .HARD(HARD)
  ) u_q_array (.clk_i(1'b0), .a_i(t[L*D-1:0]), .b_i(p_inv_i), .columns_o(q_columns));
  mb_llmonpro_normalise #(.K(K), .COUNT(L), .WIDTH(WIDTH)) u_q (
    .columns_i(q_columns), .carry_i(NO_CARRY), .digits_o(q)
  );

  mb_llmonpro_array #(
    .K(K), .A_DIGITS(L), .B_DIGITS(DIGITS), .B_BITS(K), .FIRST(S_FIRST), .COUNT(S_COUNT), .WIDTH(WIDTH), .HARD(HARD)
  ) u_s_array (.clk_i(1'b0), .a_i(q), .b_i(p_i), .columns_o(s_columns));
  mb_llmonpro_normalise #(.K(K), .COUNT(S_COUNT), .WIDTH(WIDTH)) u_s (
    .columns_i(s_columns), .carry_i(NO_CARRY), .digits_o(s)
  );

  // The low halves sum to a multiple of R, and their lower digits add at most 4 to the top pair: rounding up is exact.
  assign pair    = {1'b0, t[(L-1)*D +: D]} + {2'b00, {K{1'b1}}} + {1'b0, s[(L-1-S_FIRST)*D +: D]};
  assign carry_o = pair[K +: 2];

  genvar i;
  generate
    for (i = 0; i <= DIGITS; i = i + 1) begin : gen_sum
      assign sums_o[i*(K+2) +: K+2] = {1'b0, t[(L+i)*D +: D]} + {1'b0, s[(L+i-S_FIRST)*D +: D]};
    end
  endgenerate
endmodule
