// Column sums FIRST to FIRST + COUNT - 1 of the redundant product of a_i and b_i.
//
// The three pieces of a[i]*b[j] go to columns i+j, i+j+1 and i+j+2, and no carry passes between columns. Only the
// products that reach these columns are built. Digits of a_i have K + 1 bits, and those of b_i have B_BITS. The caller
// makes WIDTH large enough for a column. With REGISTERED the sums answer the digits of two clocks earlier.
`ifdef MB_SIMULATION
// A compiled simulation then gathers each operand's digits once, and not again for each diagonal.
(* keep_hierarchy *)
`endif
module mb_llmonpro_array #(
  parameter K          = 16,
  parameter A_DIGITS   = 4,
  parameter B_DIGITS   = 4,
  parameter B_BITS     = K + 1,
  parameter FIRST      = 0,
  parameter COUNT      = A_DIGITS + B_DIGITS + 1,
  parameter WIDTH      = K + 4,
  parameter HARD       = 1,
  parameter REGISTERED = 0
) (
  input  wire                       clk_i,
  input  wire [A_DIGITS*(K+1)-1:0]  a_i,
  input  wire [B_DIGITS*B_BITS-1:0] b_i,
  output wire [COUNT*WIDTH-1:0]     columns_o
);
  // In this order the partners of neighbouring digits of a_i are neighbours too.
  wire [B_DIGITS*B_BITS-1:0] b_reversed;

  mb_llmonpro_reverse #(.WIDTH(B_BITS), .COUNT(B_DIGITS)) u_reverse (.digits_i(b_i), .digits_o(b_reversed));

  genvar i;
  generate
    for (i = 0; i < COUNT + 2; i = i + 1) begin : gen_diagonal
      // The products a[r]*b[AT-r], for r from ROW up to END - 1.
      localparam integer AT  = FIRST + i - 2;
      localparam integer ROW = AT < B_DIGITS ? 0 : AT - B_DIGITS + 1;
      localparam integer END = AT < A_DIGITS ? AT + 1 : A_DIGITS;

      // The outermost diagonals have pieces that fall outside the columns.
      /* verilator lint_off UNUSEDSIGNAL */
      wire [WIDTH-1:0] low, middle, top;
      /* verilator lint_on UNUSEDSIGNAL */

      if (END > ROW) begin : gen_built
        localparam PAIRS = END - ROW, GROWTH = $clog2(PAIRS);

        mb_llmonpro_diagonal #(.K(K), .B_BITS(B_BITS), .COUNT(PAIRS), .HARD(HARD), .REGISTERED(REGISTERED)) u_sums (
          .clk_i(clk_i),
          .a_i(a_i[ROW*(K+1) +: PAIRS*(K+1)]), .b_i(b_reversed[(B_DIGITS-1-AT+ROW)*B_BITS +: PAIRS*B_BITS]),
          .low_o(low[K+GROWTH-1:0]), .middle_o(middle[K+GROWTH-1:0]), .top_o(top[1+GROWTH:0])
        );

        assign low[WIDTH-1:K+GROWTH]    = {WIDTH-K-GROWTH{1'b0}};
        assign middle[WIDTH-1:K+GROWTH] = {WIDTH-K-GROWTH{1'b0}};
        assign top[WIDTH-1:2+GROWTH]    = {WIDTH-2-GROWTH{1'b0}};
      end else begin : gen_empty
        assign {low, middle, top} = {3*WIDTH{1'b0}};
      end
    end

    for (i = 0; i < COUNT; i = i + 1) begin : gen_column
      assign columns_o[i*WIDTH +: WIDTH] = gen_diagonal[i].top + gen_diagonal[i+1].middle + gen_diagonal[i+2].low;
    end
  endgenerate
endmodule
