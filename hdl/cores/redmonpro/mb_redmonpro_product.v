// The binary product of ROWS digits and DIGITS digits of K bits: a tree of adders over one row for each digit of a_i.
//
// With LOW_ONLY it gives the low DIGITS digits alone, and builds no digit product above them; ROWS is then at most
// DIGITS. With REGISTERED, p_o answers the factors of two clocks earlier.
`ifdef MB_SIMULATION
// A compiled simulation then holds one copy of the code for subtrees that are alike.
(* keep_hierarchy *)
`endif
module mb_redmonpro_product #(
  parameter K          = 16,
  parameter ROWS       = 4,
  parameter DIGITS     = 4,
  parameter LOW_ONLY   = 0,
  parameter HARD       = 1,
  parameter REGISTERED = 0,
  parameter P          = (LOW_ONLY != 0 ? DIGITS : ROWS + DIGITS) * K
) (
  input  wire                clk_i,
  input  wire [ROWS*K-1:0]   a_i,
  input  wire [DIGITS*K-1:0] b_i,
  output wire [P-1:0]        p_o
);
  generate
    if (ROWS < 1 || (LOW_ONLY != 0 && ROWS > DIGITS)) begin : gen_illegal
      illegal_parameter_ROWS u_stop ();
    end else if (ROWS == 1) begin : gen_leaf
      mb_redmonpro_row #(.K(K), .DIGITS(DIGITS), .P(P), .HARD(HARD), .REGISTERED(REGISTERED)) u_row (
        .clk_i(clk_i), .a_i(a_i), .b_i(b_i), .p_o(p_o)
      );
    end else begin : gen_node
      localparam LOWER        = ROWS / 2;
      localparam LOWER_BITS   = LOW_ONLY != 0 ? P : (LOWER + DIGITS) * K;
      localparam UPPER_DIGITS = LOW_ONLY != 0 ? DIGITS - LOWER : DIGITS;

      wire [LOWER_BITS-1:0] lower;
      wire [P-LOWER*K-1:0]  upper;

      mb_redmonpro_product #(
        .K(K), .ROWS(LOWER), .DIGITS(DIGITS), .LOW_ONLY(LOW_ONLY), .HARD(HARD), .REGISTERED(REGISTERED)
      ) u_lower (.clk_i(clk_i), .a_i(a_i[LOWER*K-1:0]), .b_i(b_i), .p_o(lower));
      mb_redmonpro_product #(
        .K(K), .ROWS(ROWS - LOWER), .DIGITS(UPPER_DIGITS), .LOW_ONLY(LOW_ONLY), .HARD(HARD), .REGISTERED(REGISTERED)
      ) u_upper (.clk_i(clk_i), .a_i(a_i[ROWS*K-1:LOWER*K]), .b_i(b_i[UPPER_DIGITS*K-1:0]), .p_o(upper));

      assign p_o = {upper + {{P-LOWER_BITS{1'b0}}, lower[LOWER_BITS-1:LOWER*K]}, lower[LOWER*K-1:0]};
    end
  endgenerate
endmodule
