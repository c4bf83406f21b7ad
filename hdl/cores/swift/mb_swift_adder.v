// Adds two endless numbers that come one digit per clock, lowest first. sum_o follows its operands by one clock.
//
// It has no reset: one clock with zeros clears the carry.
module mb_swift_adder #(
  parameter K = 18
) (
  input  wire         clk_i,
  input  wire [K-1:0] a_i,
  input  wire [K-1:0] b_i,
  output reg  [K-1:0] sum_o
);
  reg        carry_q;
  wire [K:0] sum = {1'b0, a_i} + {1'b0, b_i} + {{K{1'b0}}, carry_q};

  always @(posedge clk_i) begin
    sum_o <= sum[K-1:0];
    // Not an assignment, since a simulator would keep an unknown carry for ever.
    if (sum[K]) carry_q <= 1'b1;
    else        carry_q <= 1'b0;
  end
endmodule
