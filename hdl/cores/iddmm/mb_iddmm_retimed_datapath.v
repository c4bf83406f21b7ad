// One IDDMM step per clock, as in architecture 1, with every path cut to one multiplier or one addition of K bits.
//
// The two carry digits of architecture 1 stay unsummed: each is the high half of the last product and a bit or two.
// x_i and p_i come one clock before their slot, and take_y_i and take_q_i load the factors that a pass holds. The
// products follow LATENCY = 1 to 3 clocks after their slot, with step_i and top_i; a_i comes one clock before them, and
// u_o one clock after. In the slot after the last step, u_o is the accumulator's top digit. q is there Q_LATENCY = 1 to
// 3 clocks after the product of X[0]. carries_i is step_i without top_i, and e_carries_i leads it by one clock.
// With BOOTH both latencies are longer, and follow from K.
module mb_iddmm_retimed_datapath #(
  parameter K         = 18,
  parameter HARD      = 1,
  parameter BOOTH     = 0,
  parameter LATENCY   = 1,
  parameter Q_LATENCY = 1
) (
  input  wire         clk_i,
  input  wire         take_y_i,
  input  wire         take_q_i,
  input  wire         use_a_i,
  input  wire         e_carries_i,
  input  wire         carries_i,
  input  wire         step_i,
  input  wire         top_i,

  input  wire [K-1:0] x_i,
  input  wire [K-1:0] y_i,
  input  wire [K-1:0] p_i,
  input  wire [K-1:0] a_i,
  input  wire [K-1:0] p_inv_i,
  output wire [K-1:0] u_o
);
  wire [2*K-1:0] xy, qp;
  wire [K-1:0]   q;
  wire [K:0]     e, s, t, u;
  reg  [K-1:0]   e_q, s_q, t_q, qp_high_q;
  reg            e_carry_q, s_carry_q, t_carry_q, u_carry_q, e_spill_q, summed_q;

  generate
    if (BOOTH != 0) begin : gen_booth
      wire [K-1:0] unused_high;
      reg  [K-1:0] y_q, q_q;

      always @(posedge clk_i) begin
        if (take_y_i) y_q <= y_i;
        if (take_q_i) q_q <= q;
      end

      mb_mul_piped #(.W(K), .LOW(K), .HARD(0), .LATENCY(Q_LATENCY - 1), .SKEWED(0)) u_xy (
        .clk_i(clk_i), .a_i(x_i), .b_i(y_q), .low_o(xy[K-1:0]), .high_o(xy[K +: K])
      );
      mb_mul_piped #(.W(K), .LOW(K), .HARD(0), .LATENCY(Q_LATENCY - 1), .SKEWED(0)) u_qp (
        .clk_i(clk_i), .a_i(p_i), .b_i(q_q), .low_o(qp[K-1:0]), .high_o(qp[K +: K])
      );
      mb_mul_piped #(.W(K), .LOW(K), .HARD(0), .LATENCY(Q_LATENCY - 1)) u_q (
        .clk_i(clk_i), .a_i(p_inv_i), .b_i(s_q), .low_o(q), .high_o(unused_high)
      );
    end else begin : gen_tiled
      wire [2*K-1:0] xy_d, qp_d;

      mb_mul_tiled #(.A(K), .B(K), .HARD(HARD), .SUM_REG(LATENCY / 3), .HOLD_B(1)) u_xy (
        .clk_i(clk_i), .b_en_i(take_y_i), .a_i(x_i), .b_i(y_i), .p_o(xy_d)
      );
      mb_mul_tiled #(.A(K), .B(K), .HARD(HARD), .SUM_REG(LATENCY / 3), .HOLD_B(1)) u_qp (
        .clk_i(clk_i), .b_en_i(take_q_i), .a_i(p_i), .b_i(q), .p_o(qp_d)
      );
      mb_mul_tiled #(.A(K), .B(K), .P(K), .HARD(HARD), .OUT_REG(Q_LATENCY / 2), .SUM_REG(Q_LATENCY / 3)) u_q (
        .clk_i(clk_i), .b_en_i(1'b1), .a_i(s[K-1:0]), .b_i(p_inv_i), .p_o(q)
      );
      mb_delay #(.WIDTH(4 * K), .DEPTH(LATENCY / 2)) u_products (
        .clk_i(clk_i), .clear_i(1'b0), .d_i({xy_d, qp_d}), .q_o({xy, qp})
      );
    end
  endgenerate

  // e, for the next slot: A[j+1] and the high half of X[j]*Y[i]. The high halves of the last step are zero.
  mb_add #(.W(K + 1)) u_e (
    .a_i({1'b0, a_i}), .a_en_i(use_a_i), .b_i({1'b0, xy[K +: K]}), .b_en_i(step_i), .carry_i(e_carry_q), .sum_o(e)
  );
  mb_add #(.W(K + 1)) u_s (
    .a_i({1'b0, xy[K-1:0]}), .a_en_i(1'b1), .b_i({1'b0, e_q}), .b_en_i(1'b1), .carry_i(s_carry_q), .sum_o(s)
  );
  mb_add #(.W(K + 1)) u_t (
    .a_i({1'b0, qp[K-1:0]}), .a_en_i(step_i), .b_i({1'b0, qp_high_q}), .b_en_i(1'b1), .carry_i(t_carry_q), .sum_o(t)
  );
  mb_add #(.W(K + 1)) u_u (
    .a_i({1'b0, s_q}), .a_en_i(summed_q), .b_i({1'b0, t_q}), .b_en_i(1'b1), .carry_i(u_carry_q), .sum_o(u)
  );

  // The next slot starts a pass with e and s, so their last carries go on through t, which has none of its own then.
  always @(posedge clk_i) begin
    {e_spill_q, e_q} <= e;
    s_q              <= s[K-1:0];
    t_q              <= t[K-1:0];
    summed_q         <= step_i;
    qp_high_q        <= carries_i ? qp[K +: K] : {{K-1{1'b0}}, top_i && e_spill_q};
    e_carry_q        <= e[K] && e_carries_i;
    s_carry_q        <= s[K] && carries_i;
    t_carry_q        <= top_i ? s[K] : t[K] && step_i;
    u_carry_q        <= u[K] && summed_q;
  end

  assign u_o = u[K-1:0];
endmodule
