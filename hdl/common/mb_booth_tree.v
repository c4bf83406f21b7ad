// long_i times DIGITS digits of Booth's radix 8, summed by a tree of carry chains with a register behind each.
//
// DIGITS is from 2^(DEPTH-1) to 2^DEPTH. bits_i has their bits and the one below, and comes one clock before long_i.
// The outputs follow long_i by DEPTH + 1 clocks. A negative row is only inverted, and each adder supplies the 1 that
// the top row of its lower half lacks. So the product is p_o, in two's complement, plus owed_o * 8^(DIGITS-1).
module mb_booth_tree #(
  parameter LONG   = 18,
  parameter DIGITS = 4,
  parameter DEPTH  = 2
) (
  input  wire                           clk_i,
  input  wire [3*DIGITS:0]              bits_i,
  input  wire [LONG-1:0]                long_i,
  // With a spare bit for each level, the prover sees from the widths alone that no sum overflows.
  output wire [LONG+3*DIGITS+DEPTH-1:0] p_o,
  output wire                           owed_o
);
  localparam HALF = 1 << DEPTH - 1, P = LONG + 3 * DIGITS + DEPTH;

  generate
    if (DEPTH > 1 && DIGITS == HALF) begin : gen_late
      // These rows need a level less, and wait at their factors. Synthesis shares the register of long_i.
      reg  [3*DIGITS:0] bits_q;
      reg  [LONG-1:0]   long_q;
      wire [P-2:0]      p;

      always @(posedge clk_i) {bits_q, long_q} <= {bits_i, long_i};

      mb_booth_tree #(.LONG(LONG), .DIGITS(DIGITS), .DEPTH(DEPTH - 1)) u_tree (
        .clk_i(clk_i), .bits_i(bits_q), .long_i(long_q), .p_o(p), .owed_o(owed_o)
      );
      assign p_o = {p[P-2], p};
    end else begin : gen_sum
      localparam LOWER = DEPTH == 1 ? 1 : DIGITS - HALF / 2 < HALF ? DIGITS - HALF / 2 : HALF;
      localparam UPPER = DIGITS - LOWER;

      wire [P-1:0] sum;
      wire         low_owes, owes;
      reg  [P-1:0] sum_q;
      reg          owes_q;

      if (DEPTH == 1) begin : gen_rows
        wire [LONG+1:0] low;

        mb_booth_row #(.LONG(LONG)) u_low (
          .clk_i(clk_i), .bits_i(bits_i[3:0]), .long_i(long_i), .size_o(low), .negative_o(low_owes)
        );
        if (DIGITS == 1) begin : gen_one
          assign {owes, sum} = {low_owes, {2'b00, low} ^ {P{low_owes}}};
        end else begin : gen_two
          wire [LONG+1:0] high;

          mb_booth_row #(.LONG(LONG)) u_high (
            .clk_i(clk_i), .bits_i(bits_i[6:3]), .long_i(long_i), .size_o(high), .negative_o(owes)
          );
          mb_add_signed #(.A(LONG + 3), .B(LONG + 3), .SHIFT(3)) u_add (
            .a_i({1'b0, low}), .a_flip_i(low_owes), .b_i({1'b0, high}), .b_flip_i(owes), .carry_i(low_owes), .sum_o(sum)
          );
        end
      end else begin : gen_halves
        // The adder starts at the top row of the lower half.
        localparam START = 3 * (LOWER - 1), LOW = LONG + 3 * LOWER + DEPTH - 1, HIGH = LONG + 3 * UPPER + DEPTH - 1;

        wire [LOW-1:0]  low;
        wire [HIGH-1:0] high;

        mb_booth_tree #(.LONG(LONG), .DIGITS(LOWER), .DEPTH(DEPTH - 1)) u_low (
          .clk_i(clk_i), .bits_i(bits_i[3*LOWER:0]), .long_i(long_i), .p_o(low), .owed_o(low_owes)
        );
        mb_booth_tree #(.LONG(LONG), .DIGITS(UPPER), .DEPTH(DEPTH - 1)) u_high (
          .clk_i(clk_i), .bits_i(bits_i[3*DIGITS:3*LOWER]), .long_i(long_i), .p_o(high), .owed_o(owes)
        );
        mb_add_signed #(.A(LOW - START), .B(HIGH), .SHIFT(3)) u_add (
          .a_i(low[LOW-1:START]), .a_flip_i(1'b0), .b_i(high), .b_flip_i(1'b0), .carry_i(low_owes),
          .sum_o(sum[P-1:START])
        );
        if (START > 0) begin : gen_below
          assign sum[START-1:0] = low[START-1:0];
        end
      end

      always @(posedge clk_i) {owes_q, sum_q} <= {owes, sum};
      assign {owed_o, p_o} = {owes_q, sum_q};
    end
  endgenerate
endmodule
