// One IDDMM step per clock: the three K x K multipliers, the q register, and the adders of architecture 1 or 2.
//
// u_o and top_o answer the digits given STAGES clocks earlier. Stage 1 registers both products and A[j]; stage 2
// registers the first adders. carry_i is high with every step but the last of a pass, and the carries are zero after
// any other clock. load_q_i comes STAGES clocks after X[0], Y[i] and A[0]; A[0] may come with it instead, on
// a_forwarded_i. After the last step top_o is the accumulator's top digit.
module mb_iddmm_datapath #(
  parameter K      = 16,
  parameter ARCH   = 2,
  parameter HARD   = 1,
  parameter STAGES = 1,
  parameter TOP    = 1
) (
  input  wire           clk_i,
  input  wire           load_q_i,
  input  wire           carry_i,

  input  wire [K-1:0]   x_i,
  input  wire [K-1:0]   y_i,
  input  wire [K-1:0]   p_i,
  input  wire [K-1:0]   a_i,
  input  wire [K-1:0]   a_forwarded_i,
  input  wire [K-1:0]   p_inv_i,

  output wire [K-1:0]   u_o,
  output wire [TOP-1:0] top_o
);
  localparam STAGE1 = STAGES > 0 ? 1 : 0;
  localparam STAGE2 = STAGES > 1 ? 1 : 0;

  localparam [K-1:0] ZERO = {K{1'b0}};

  wire [2*K-1:0] xy, qp;
  wire [K-1:0]   a, s_low, q_d;
  reg  [K-1:0]   q_q;
  wire           carry1, carry2;

  mb_mul_reg #(.A(K), .B(K), .HARD(HARD), .IN_REG(0), .OUT_REG(STAGE1)) u_xy (
    .clk_i(clk_i), .b_en_i(1'b1), .a_i(x_i), .b_i(y_i), .p_o(xy)
  );
  mb_mul_reg #(.A(K), .B(K), .HARD(HARD), .IN_REG(0), .OUT_REG(STAGE1)) u_qp (
    .clk_i(clk_i), .b_en_i(1'b1), .a_i(q_q), .b_i(p_i), .p_o(qp)
  );
  mb_mul #(.A(K), .B(K), .P(K), .HARD(HARD)) u_q (.a_i(s_low + a_forwarded_i), .b_i(p_inv_i), .p_o(q_d));

  // The output register of an ECP5 multiplier cannot hold q for a pass: nextpnr gives it no enable.
  always @(posedge clk_i) if (load_q_i) q_q <= q_d;

  mb_delay #(.WIDTH(K), .DEPTH(STAGE1)) u_stage1 (.clk_i(clk_i), .clear_i(1'b0), .d_i(a_i), .q_o(a));
  mb_delay #(.DEPTH(STAGE1)) u_carry1 (.clk_i(clk_i), .clear_i(1'b0), .d_i(carry_i), .q_o(carry1));
  mb_delay #(.DEPTH(STAGE2)) u_carry2 (.clk_i(clk_i), .clear_i(1'b0), .d_i(carry1), .q_o(carry2));

  generate
    if (ARCH == 1) begin : gen_three_carries
      reg  [K-1:0]   c1_q, c2_q;
      reg            c3_q;
      wire [K-1:0]   t_low;
      wire [TOP-1:0] high;

      wire [2*K-1:0] s      = xy + {ZERO, a} + {ZERO, c1_q};
      wire [2*K-1:0] t      = qp + {ZERO, c2_q};
      wire [TOP-1:0] high_d = s[K +: TOP] + t[K +: TOP];

      mb_delay #(.WIDTH(2 * K + TOP), .DEPTH(STAGE2)) u_stage2 (
        .clk_i(clk_i), .clear_i(1'b0), .d_i({s[K-1:0], t[K-1:0], high_d}), .q_o({s_low, t_low, high})
      );

      wire [K+TOP-1:0] sum = {high, s_low} + {{TOP{1'b0}}, t_low} + {{K+TOP-1{1'b0}}, c3_q};

      always @(posedge clk_i) begin
        c1_q <= carry1 ? s[2*K-1:K] : ZERO;
        c2_q <= carry1 ? t[2*K-1:K] : ZERO;
        c3_q <= carry2 && (sum[K] ^ high[0]);
      end

      assign {top_o, u_o} = sum;
    end else begin : gen_one_carry
      reg  [K:0]     c_q;
      wire [2*K-1:0] s, t;

      mb_delay #(.WIDTH(4 * K), .DEPTH(STAGE2)) u_stage2 (
        .clk_i(clk_i), .clear_i(1'b0), .d_i({xy + {ZERO, a}, qp}), .q_o({s, t})
      );

      wire [2*K:0] sum = {1'b0, s} + {1'b0, t} + {ZERO, c_q};

      always @(posedge clk_i) c_q <= carry2 ? sum[2*K:K] : {K+1{1'b0}};

      assign s_low        = s[K-1:0];
      assign {top_o, u_o} = sum[K+TOP-1:0];
    end
  endgenerate
endmodule
