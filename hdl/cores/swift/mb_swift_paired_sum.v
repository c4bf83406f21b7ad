// Sums the columns of a row of mb_swift_paired: T, plus the products, less the correction D in each of them.
//
// Clocks count from that in which low_i is the low half of a column's product; each control has its clock beside it.
// The column's digit is on t_o in clock 3. T may be negative between rows, so its top digit is two's complement.
module mb_swift_paired_sum #(
  parameter K = 22
) (
  input  wire         clk_i,

  input  wire [K-1:0] t_i,        // -1
  input  wire         t_top_i,    // -1  t_i is the top digit
  input  wire [K-1:0] low_i,      //  0
  input  wire [K+1:0] high_i,     //  1

  input  wire         corrects_i, // -1  the column loses D
  input  wire         counts_i,   //  0  the product belongs to the column
  input  wire         d_load_i,   //  0  the product goes to D instead,
  input  wire         d_add_i,    //  0  and is added to what D has
  input  wire         skips_i,    //  1  this is no column, and the sum waits
  input  wire         carries_i,  //  2  the column is not the first of its row

  output reg  [K-1:0] t_o
);
  // D is d_low_q + d_high_q * 2^K. Each half keeps its own carry.
  reg        [K:0]   d_low_q, d_high_q;
  reg        [K+2:0] less_q, low_q, high_q;
  reg signed [K+3:0] column_q;
  reg signed [4:0]   carry_q;
  reg        [1:0]   corrects_q;
  reg                counts_q, d_load_q, d_add_q, skips_q;

  wire [K:0]   d_low, d_high;
  wire [K+2:0] less, low, high;
  wire         negative = t_top_i && t_i[K-1];

  mb_add #(.W(K + 1)) u_d_low (
    .a_i({1'b0, d_low_q[K-1:0]}), .a_en_i(d_add_i), .b_i({1'b0, low_i}), .b_en_i(1'b1), .carry_i(1'b0), .sum_o(d_low)
  );
  mb_add #(.W(K + 1)) u_d_high (
    .a_i({1'b0, d_high_q[K-1:0]}), .a_en_i(d_add_q), .b_i({1'b0, high_i[K-1:0]}), .b_en_i(1'b1), .carry_i(1'b0),
    .sum_o(d_high)
  );

  // Both halves come out 2^(K+2) too large, so that neither is negative.
  mb_add #(.W(K + 3), .INVERT_A({2'b00, {K+1{1'b1}}})) u_less (
    .a_i({2'b00, d_low_q}), .a_en_i(corrects_i), .b_i({1'b0, !negative, negative, t_i}), .b_en_i(1'b1),
    .carry_i(1'b1), .sum_o(less)
  );
  mb_add #(.W(K + 3)) u_low (
    .a_i({3'b000, low_i}), .a_en_i(counts_i), .b_i(less_q), .b_en_i(1'b1), .carry_i(1'b0), .sum_o(low)
  );
  mb_add #(.W(K + 3), .INVERT_A({1'b0, {K+2{1'b1}}})) u_high (
    .a_i({2'b00, d_high_q}), .a_en_i(corrects_q[1]), .b_i({1'b0, high_i}), .b_en_i(counts_q), .carry_i(1'b1),
    .sum_o(high)
  );

  // The sign bit before low_q takes both offsets away. Extending a sign by hand would hide from the prover that nothing
  // is lost.
  /* verilator lint_off WIDTHEXPAND */
  wire signed [K+3:0] column = $signed({1'b1, low_q}) + $signed({1'b0, high_q});
  wire signed [K+4:0] total;
`ifdef MB_ECP5
  mb_add #(.W(K + 5)) u_total (
    .a_i({{K{carry_q[4]}}, carry_q}), .a_en_i(carries_i), .b_i({column_q[K+3], column_q}), .b_en_i(1'b1),
    .carry_i(1'b0), .sum_o(total)
  );
`else
  assign total = column_q + $signed(carry_q & {5{carries_i}});
`endif
  /* verilator lint_on WIDTHEXPAND */

  always @(posedge clk_i) begin
    corrects_q <= {corrects_q[0], corrects_i};
    {counts_q, d_load_q, d_add_q, skips_q} <= {counts_i, d_load_i, d_add_i, skips_i};

    if (d_load_i) d_low_q  <= d_low;
    if (d_load_q) d_high_q <= d_high;
    if (!skips_i) high_q   <= high;

    less_q   <= less;
    low_q    <= low;
    column_q <= column;

    // nextpnr keeps registers beside their carry chain only if all have the same enable and reset.
    if (!skips_q) {carry_q, t_o} <= total;
  end
endmodule
