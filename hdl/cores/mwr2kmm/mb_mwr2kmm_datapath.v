// One word step of S + digit*Y + q*p per clock, in two's complement: three multipliers, q and the carry.
//
// take_i loads the digit of the next pass, or zero if zero_i is high too. STAGES + 1 clocks later, with Y[0] and S[0]
// given throughout, load_q_i sets q, or clears it if no_q_i. u_o answers the words given STAGES clocks earlier, and
// step_i says that those were a step.
module mb_mwr2kmm_datapath #(
  parameter K      = 16,
  parameter W      = 32,
  parameter HARD   = 1,
  parameter STAGES = 0
) (
  input  wire         clk_i,

  input  wire         take_i,
  input  wire         zero_i,
  input  wire         negative_i,
  input  wire [K-1:0] magnitude_i,
  output reg          negative_o,

  input  wire         load_q_i,
  input  wire         no_q_i,
  input  wire         step_i,

  input  wire [W-1:0] y_i,
  input  wire [W-1:0] p_i,
  input  wire [W-1:0] s_i,
  input  wire [K-1:0] p_inv_i,
  output wire [W-1:0] u_o
);
  localparam [K-1:0] ZERO = {K{1'b0}};

  reg  [K-1:0]   magnitude_q, q_q;
  reg  [K:0]     carry_q;
  wire [K-1:0]   q_d;
  wire [W+K-1:0] xy, qp;
  wire [W-1:0]   s;
  wire           begins;

  always @(posedge clk_i) if (take_i) {negative_o, magnitude_q} <= zero_i ? {1'b0, ZERO} : {negative_i, magnitude_i};

  // -m*Y is m * ~Y + m, so a negative digit inverts Y and starts the carry at m.
  wire [W-1:0] y = y_i ^ {W{negative_o}};
  wire [K-1:0] first_carry;

  generate
    if (STAGES != 0) begin : gen_from_register
      assign first_carry = negative_o ? magnitude_q : ZERO;
    end else begin : gen_from_input
      assign first_carry = negative_i && !zero_i ? magnitude_i : ZERO;
    end

    if (HARD != 0) begin : gen_hard
      mb_mul_reg #(.A(W), .B(K), .HARD(1), .IN_REG(0), .OUT_REG(STAGES)) u_xy (
        .clk_i(clk_i), .b_en_i(1'b1), .a_i(y), .b_i(magnitude_q), .p_o(xy)
      );
    end else begin : gen_luts
      // What recoding saves: the top bit of a magnitude is only set alone, so its row needs no adder.
      wire [W+K-2:0] lower;
      wire [W-1:0]   top = magnitude_q[K-1] ? y : {W{1'b0}};
      mb_mul #(.A(W), .B(K - 1), .HARD(0)) u_xy (.a_i(y), .b_i(magnitude_q[K-2:0]), .p_o(lower));
      mb_delay #(.WIDTH(W + K), .DEPTH(STAGES)) u_product (
        .clk_i(clk_i), .clear_i(1'b0), .d_i({1'b0, lower | {top, {K-1{1'b0}}}}), .q_o(xy)
      );
    end
  endgenerate

  mb_mul_reg #(.A(W), .B(K), .HARD(HARD), .IN_REG(0), .OUT_REG(STAGES)) u_qp (
    .clk_i(clk_i), .b_en_i(1'b1), .a_i(p_i), .b_i(q_q), .p_o(qp)
  );
  mb_delay #(.WIDTH(W + 1), .DEPTH(STAGES)) u_stage (
    .clk_i(clk_i), .clear_i(1'b0), .d_i({s_i, take_i}), .q_o({s, begins})
  );

  // The word and the carry are ready before the products are, so they are added first.
  wire [W+K:0] early   = {1'b0, ZERO, s} + {{W{1'b0}}, carry_q};
  wire [W+K:0] partial = {1'b0, xy} + early;
  wire [W+K:0] sum     = {1'b0, qp} + partial;

  mb_mul #(.A(K), .B(K), .P(K), .HARD(HARD)) u_q (.a_i(partial[K-1:0]), .b_i(p_inv_i), .p_o(q_d));

  always @(posedge clk_i) begin
    if (load_q_i) q_q <= no_q_i ? ZERO : q_d;
    if (begins)      carry_q <= {1'b0, first_carry};
    else if (step_i) carry_q <= sum[W+K:W];
  end

  assign u_o = sum[W-1:0];
endmodule
