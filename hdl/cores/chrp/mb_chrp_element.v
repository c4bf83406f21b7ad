// One element of the classic high-radix pipeline: it keeps a digit x, and makes (S + x*Y + q*p) / 2^K a word per clock.
//
// If word t of Y comes in clock t, then word t of S comes in clock t + 1, word t of p in clock t + 1 + PIPELINED, and
// word t of the next S leaves in clock t + 3 + PIPELINED. first_i marks word 0 of S. Digits may follow without a gap,
// and the top word of one leaves only if word 0 of another follows, or a word of zeros.
module mb_chrp_element #(
  parameter K         = 16,
  parameter W         = 24,
  parameter HARD      = 1,
  parameter PIPELINED = 0
) (
  input  wire         clk_i,
  // After clear_i the element turns zeros into zeros, whatever Y and p are, until it has a digit. load_i wins.
  input  wire         clear_i,

  // In the clock before word 0 of Y.
  input  wire         load_i,
  input  wire [K-1:0] x_i,

  input  wire [W-1:0] y_i,
  input  wire [W-1:0] p_i,
  input  wire [K-1:0] p_inv_i,

  input  wire         first_i,
  input  wire [W-1:0] s_i,
  output wire [W-1:0] s_o
);
  reg  [K-1:0]   x_q, q_q;
  reg  [W+K:0]   acc_q;
  wire [K-1:0]   q_d;
  wire [W+K-1:0] xy, qp, sum;
  wire [W+K-1:0] sum_d = xy + {{K{1'b0}}, s_i};
  wire [K-1:0]   q     = PIPELINED == 0 && first_i ? q_d : q_q;

  mb_mul_reg #(.A(K), .B(W), .HARD(HARD), .IN_REG(0)) u_xy (
    .clk_i(clk_i), .b_en_i(1'b1), .a_i(clear_i ? {K{1'b0}} : x_q), .b_i(y_i), .p_o(xy)
  );
  mb_mul #(.A(K), .B(K), .P(K), .HARD(HARD)) u_quotient (.a_i(sum_d[K-1:0]), .b_i(p_inv_i), .p_o(q_d));
  mb_mul #(.A(K), .B(W), .HARD(HARD)) u_qp (.a_i(q), .b_i(p_i), .p_o(qp));
  mb_delay #(.WIDTH(W + K), .DEPTH(PIPELINED)) u_sum (.clk_i(clk_i), .clear_i(clear_i), .d_i(sum_d), .q_o(sum));

  // The carry is not cleared between digits. The last one is below 2^K, and q makes the low K bits of the next word 0
  // zero, so it lands there unchanged: just where s_o looks for the top of the last word.
  wire [W+K:0] carried = {1'b0, sum} + {{W{1'b0}}, acc_q[W +: K+1]};
  // The top bit changes sides so that synthesis keeps two adders, and only one of them follows the multiplier.
  wire [W+K:0] acc_d   = {1'b0, carried[W+K-1:0]} + {carried[W+K], qp};

  always @(posedge clk_i) begin
    if (load_i)       x_q <= x_i;
    else if (clear_i) x_q <= {K{1'b0}};
    if (clear_i)      q_q <= {K{1'b0}};
    else if (first_i) q_q <= q_d;
    acc_q <= clear_i ? {W+K+1{1'b0}} : acc_d;
  end

  generate
    if (W == K) begin : gen_whole
      assign s_o = acc_q[K-1:0];
    end else begin : gen_joined
      reg [W-K-1:0] held_q;
      always @(posedge clk_i) held_q <= clear_i ? {W-K{1'b0}} : acc_q[W-1:K];
      assign s_o = {acc_q[K-1:0], held_q};
    end
  endgenerate
endmodule
