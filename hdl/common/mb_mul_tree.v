// An unsigned product in LUTs. Each bit of gates_i gates a row, and a tree of carry chains sums the rows.
//
// p_o follows the factors by ceil(log2(ROWS)) clocks, and by at least one. The gates are inside the chains' own LUTs,
// and the registers beside them, so a product of two bits takes little more than one LUT.
module mb_mul_tree #(
  parameter LONG = 18,
  parameter ROWS = 4
) (
  input  wire                 clk_i,
  input  wire [LONG-1:0]      long_i,
  input  wire [ROWS-1:0]      gates_i,
  output reg  [LONG+ROWS-1:0] p_o
);
  // The lower rows are a power of two in number, so that they all pair up.
  localparam LOWER = (1 << $clog2(ROWS)) / 2;
  localparam UPPER = ROWS - LOWER;

  generate
    if (ROWS == 1) begin : gen_one_row
      always @(posedge clk_i) p_o <= {1'b0, long_i & {LONG{gates_i[0]}}};
    end else if (ROWS == 2) begin : gen_two_rows
      wire [LONG:0] sum;

      mb_add #(.W(LONG + 1)) u_add (
        .a_i({2'b00, long_i[LONG-1:1]}), .a_en_i(gates_i[0]), .b_i({1'b0, long_i}), .b_en_i(gates_i[1]),
        .carry_i(1'b0), .sum_o(sum)
      );
      always @(posedge clk_i) p_o <= {sum, long_i[0] & gates_i[0]};
    end else begin : gen_halves
      wire [LONG+LOWER-1:0] low;
      wire [LONG+UPPER-1:0] early, high;

      mb_mul_tree #(.LONG(LONG), .ROWS(LOWER)) u_low (
        .clk_i(clk_i), .long_i(long_i), .gates_i(gates_i[LOWER-1:0]), .p_o(low)
      );
      mb_mul_tree #(.LONG(LONG), .ROWS(UPPER)) u_high (
        .clk_i(clk_i), .long_i(long_i), .gates_i(gates_i[ROWS-1:LOWER]), .p_o(early)
      );
      mb_delay #(.WIDTH(LONG + UPPER), .DEPTH($clog2(LOWER) - (UPPER > 1 ? $clog2(UPPER) : 1))) u_wait (
        .clk_i(clk_i), .clear_i(1'b0), .d_i(early), .q_o(high)
      );
      always @(posedge clk_i) p_o <= {{{UPPER{1'b0}}, low[LOWER +: LONG]} + high, low[LOWER-1:0]};
    end
  endgenerate
endmodule
