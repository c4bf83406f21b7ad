// Counts steps modulo COUNT, which is at least 2. Unlike mb_counter it gives last_o from a register.
module mb_swift_counter #(
  parameter COUNT = 9
) (
  input  wire clk_i,
  input  wire clear_i,
  input  wire step_i,
  output reg  last_o
);
  localparam WIDTH = $clog2(COUNT);
  localparam integer BEFORE_LAST = COUNT - 2;

  reg [WIDTH-1:0] value_q;

  always @(posedge clk_i) begin
    if (clear_i) begin
      value_q <= {WIDTH{1'b0}};
      last_o  <= 1'b0;
    end else if (step_i) begin
      value_q <= (value_q + 1'b1) & {WIDTH{COUNT == 1 << WIDTH || !last_o}};
      last_o  <= value_q == BEFORE_LAST[WIDTH-1:0];
    end
  end
endmodule
