// Products modulo primes so small that a simulator can try every pair.

module barrett251 (input clk, input [7:0] a, b, output reg [7:0] z);
  reg  [15:0] t;
  wire [24:0] estimate = t * 9'd261;
  wire [8:0]  r = t - estimate[23:16] * 9'd251;
  always @(posedge clk) begin
    t <= a * b;
    z <= r >= 9'd251 ? r - 9'd251 : r;
  end
endmodule

// With R = 2^8, and the product in two halves.
module montgomery193 (input clk, input [7:0] a, b, output reg [7:0] z);
  reg  [15:0] t;
  wire [11:0] low = a[3:0] * b, high = a[7:4] * b;
  wire [7:0]  q   = t[7:0] * 8'd65;
  wire [15:0] qp  = {q, 7'd0} + {q, 6'd0} + q;
  wire [8:0]  r   = t[15:8] - qp[15:8];
  always @(posedge clk) begin
    t <= low + {high, 4'd0};
    z <= r[8] ? r[7:0] + 8'd193 : r[7:0];
  end
endmodule
