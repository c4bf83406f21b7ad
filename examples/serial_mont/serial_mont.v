// A Montgomery multiplier that takes one bit of a in each clock. The tutorials use it.
// For odd m and a, b < m, result is congruent to a * b / 2^WIDTH modulo m, and is below 2m.
// The operands are read with start. done rises WIDTH clocks later, and stays high until the next start.
module serial_mont #(
    parameter WIDTH = 256
) (
    input  wire             clk,
    input  wire             rst_n,
    input  wire             start,
    input  wire [WIDTH-1:0] a,
    input  wire [WIDTH-1:0] b,
    input  wire [WIDTH-1:0] m,
    output reg  [  WIDTH:0] result,
    output reg              done
);
  localparam COUNT_BITS = $clog2(WIDTH + 1);

  reg  [     WIDTH-1:0] a_q, b_q, m_q;
  reg  [COUNT_BITS-1:0] left_q;

  // Adding m makes the sum even, so that it can be halved.
  wire                  odd = result[0] ^ (a_q[0] & b_q[0]);
  wire [     WIDTH+1:0] with_b = {1'b0, result} + {2'b0, b_q & {WIDTH{a_q[0]}}};
  wire [     WIDTH+1:0] with_m = with_b + {2'b0, m_q & {WIDTH{odd}}};

  always @(posedge clk) begin
    if (start) begin
      {a_q, b_q, m_q} <= {a, b, m};
      result <= 0;
    end else if (!done) begin
      a_q    <= a_q >> 1;
      result <= with_m[WIDTH+1:1];
    end
  end

  always @(posedge clk) begin
    if (!rst_n || start) begin
      left_q <= start ? WIDTH[COUNT_BITS-1:0] : 0;
      done   <= 0;
    end else if (left_q != 0) begin
      left_q <= left_q - 1;
      done   <= left_q == 1;
    end
  end
endmodule
