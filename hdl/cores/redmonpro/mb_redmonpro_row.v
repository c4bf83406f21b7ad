// The low P bits of one digit of K bits times DIGITS digits, in binary.
//
// The even digit products do not overlap, nor do the odd ones, so one adder joins them. With REGISTERED each
// multiplier has registers before and after it, and p_o answers the factors of two clocks earlier.
`ifdef MB_SIMULATION
// A compiled simulation then holds one copy of the code for rows that are alike.
(* keep_hierarchy *)
`endif
module mb_redmonpro_row #(
  parameter K          = 16,
  parameter DIGITS     = 4,
  parameter P          = (DIGITS + 1) * K,
  parameter HARD       = 1,
  parameter REGISTERED = 0
) (
  input  wire                clk_i,
  input  wire [K-1:0]        a_i,
  input  wire [DIGITS*K-1:0] b_i,
  output wire [P-1:0]        p_o
);
  /* verilator lint_off UNUSEDSIGNAL */
  wire [(DIGITS+1)*K-1:0] even, odd;
  /* verilator lint_on UNUSEDSIGNAL */

  genvar i;
  generate
    if (P > (DIGITS + 1) * K) begin : gen_illegal
      illegal_parameter_P_exceeds_the_product u_stop ();
    end

    for (i = 0; i < DIGITS; i = i + 1) begin : gen_digit
      wire [2*K-1:0] product;

      mb_redmonpro_tile #(.K(K), .HARD(HARD), .REGISTERED(REGISTERED)) u_tile (
        .clk_i(clk_i), .a_i(a_i), .b_i(b_i[i*K +: K]), .p_o(product)
      );

      if (i % 2 == 0) begin : gen_even
        assign even[i*K +: 2*K] = product;
      end else begin : gen_odd
        assign odd[i*K +: 2*K] = product;
      end
    end

    if (DIGITS % 2 == 0) begin : gen_odd_on_top
      assign even[DIGITS*K +: K] = {K{1'b0}};
    end else begin : gen_even_on_top
      assign odd[DIGITS*K +: K] = {K{1'b0}};
    end
  endgenerate

  assign odd[K-1:0] = {K{1'b0}};
  assign p_o        = even[P-1:0] + odd[P-1:0];
endmodule
