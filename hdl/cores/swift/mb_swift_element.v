// One row of swift: T' = (T + q*p) / 2^K + x*Y, with q = T*p' mod 2^K. Every output follows its input by 7 clocks.
//
// first_i marks clock 0 of a row. T[j] comes in clock j; p' in clock 0 and Y[j] in clock j + 1, both on y_i; p[j] in
// clock j + 2; x in clock 1. y_i and p_i are zero in all other clocks, and the next row may follow the last digit of
// T at once: the top digit of T' then shares its place with the digit that the next row clears.
module mb_swift_element #(
  parameter K    = 18,
  parameter HARD = 1
) (
  input  wire         clk_i,
  // Counters modulo 7 and 5, which address the delay lines. They too are passed on, one clock later.
  input  wire [2:0]   turn7_i,
  input  wire [2:0]   turn5_i,
  output reg  [2:0]   turn7_o,
  output reg  [2:0]   turn5_o,

  input  wire         first_i,
  input  wire [K-1:0] t_i,
  input  wire [K-1:0] x_i,
  input  wire [K-1:0] y_i,
  input  wire [K-1:0] p_i,

  output wire         first_o,
  output wire [K-1:0] t_o,
  output wire [K-1:0] y_o,
  output wire [K-1:0] p_o
);
  wire [K-1:0] xy_low, xy_high, qp_low, qp_high, t_late, xy, with_high, with_low;
  reg  [K-1:0] xy_high_q;
  reg          second_q, third_q;

  always @(posedge clk_i) begin
    second_q  <= first_i;
    third_q   <= second_q;
    xy_high_q <= third_q ? {K{1'b0}} : xy_high;
    turn7_o   <= turn7_i;
    turn5_o   <= turn5_i;
  end

  // The first product of a row is T[0]*p'. Its high half is dropped. Its low half is q, and stays in the sum, so the
  // other multiplier takes p - 1 for p.
  mb_mul_reg #(.A(K), .B(K), .HARD(HARD), .HOLD_B(1)) u_xy (
    .clk_i(clk_i), .b_en_i(first_i || second_q),
    .a_i(y_i), .b_i(first_i ? t_i : x_i), .p_o({xy_high, xy_low})
  );
  mb_mul_reg #(.A(K), .B(K), .HARD(HARD), .HOLD_B(1)) u_qp (
    .clk_i(clk_i), .b_en_i(third_q),
    .a_i({p_i[K-1:1], p_i[0] && !third_q}), .b_i(xy_low), .p_o({qp_high, qp_low})
  );

  // A high half belongs to the next column, which is one adder behind.
  mb_swift_adder #(.K(K)) u_add_xy   (.clk_i(clk_i), .a_i(xy_high_q), .b_i(xy_low), .sum_o(xy));
  mb_swift_adder #(.K(K)) u_add_high (.clk_i(clk_i), .a_i(xy), .b_i(qp_high), .sum_o(with_high));
  mb_swift_adder #(.K(K)) u_add_low  (.clk_i(clk_i), .a_i(with_high), .b_i(qp_low), .sum_o(with_low));
  mb_swift_adder #(.K(K)) u_add_t    (.clk_i(clk_i), .a_i(with_low), .b_i(t_late), .sum_o(t_o));

  mb_ram #(.WIDTH(K + 1), .ADDR(3), .BLOCK(0), .OR_BLOCK(1)) u_delay5 (
    .clk_i(clk_i), .we_i(1'b1), .waddr_i(turn5_o), .wdata_i({third_q, t_i}),
    .re_i(1'b1), .raddr_i(turn5_i), .rdata_o({first_o, t_late})
  );
  mb_ram #(.WIDTH(2 * K), .ADDR(3), .BLOCK(0), .OR_BLOCK(1)) u_delay7 (
    .clk_i(clk_i), .we_i(1'b1), .waddr_i(turn7_o), .wdata_i({y_i, p_i}),
    .re_i(1'b1), .raddr_i(turn7_i), .rdata_o({y_o, p_o})
  );
endmodule
