// Sequences an exponentiation as Montgomery products, each of one clock to load, STEPS to scan and MERGE to merge.
//
// The products are: X into the Montgomery domain, 1 into it, a square for each of the N exponent bits, and Z out of it.
// Left to right, a set bit adds a product Z*T after its square; right to left, that product runs beside the square.
// bit_i is the current exponent bit, and rotate_o asks for the next. The outputs that drive operands are registers.
//
// Each state is one product, and lasts until that finishes. Between exponentiations these registers mean nothing:
//   EnterX    scan_x_o                    X into the Montgomery domain; then EnterOne
//   EnterOne  scan_one_o                  1 into it; then Square
//   Square    square_q                    for one exponent bit; then Multiply, the next Square, or Leave
//   Multiply  scan_t_o                    left to right, after the square of a set bit; then Square or Leave
//   Leave     scan_one_o, last_product_o  Z out of the domain, which ends the exponentiation
module mb_rsa_control #(
  parameter N             = 256,
  parameter STEPS         = 258,
  parameter MERGE         = 4,
  parameter RIGHT_TO_LEFT = 0
) (
  input  wire             clk_i,
  input  wire             rst_i,
  input  wire             start_i,
  input  wire             bit_i,
  output reg              rotate_o,

  output reg              load_o,
  output wire             clear_o,
  output wire             scan_o,
  output wire [MERGE-1:0] merge_o,

  // What the product scans, when it is not the operand of a square.
  output reg              scan_x_o,
  output reg              scan_one_o,
  output reg              scan_t_o,
  output reg              last_product_o,

  // Z and T take a product, or R^2 mod p with first_o.
  output reg              first_o,
  output reg              z_we_o,
  output reg              t_we_o
);
  localparam PARALLEL = RIGHT_TO_LEFT != 0;

  wire [$clog2(N)-1:0] unused_bit, unused_next;
  wire                 ending, last_bit;
  wire                 finish = merge_o[MERGE-1];
  reg                  square_q, bits_done_q;

  mb_csa_control #(.STEPS(STEPS), .MERGE(MERGE)) u_product (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(load_o),
    .clear_o(clear_o), .scan_o(scan_o), .merge_o(merge_o), .ending_o(ending)
  );
  mb_counter #(.COUNT(N)) u_bit (
    .clk_i(clk_i), .clear_i(first_o), .step_i(rotate_o), .value_o(unused_bit), .next_o(unused_next), .last_o(last_bit)
  );

  wire multiply = !PARALLEL && square_q && bit_i;
  wire bit_ends = scan_t_o || (square_q && !multiply);
  wire leave    = bit_ends && (square_q ? last_bit : bits_done_q);

  always @(posedge clk_i) begin
    if (start_i || finish) begin
      scan_x_o       <= !finish;
      scan_one_o     <= finish && (scan_x_o || leave);
      scan_t_o       <= finish && multiply;
      square_q       <= finish && (scan_one_o || bit_ends) && !leave;
      last_product_o <= finish && leave;
      bits_done_q    <= last_bit;
    end

    load_o   <= !rst_i && (start_i || (finish && !last_product_o));
    first_o  <= start_i;
    rotate_o <= ending && square_q;
    z_we_o   <= start_i || (ending && (PARALLEL && square_q ? bit_i : !scan_x_o));
    t_we_o   <= (PARALLEL && start_i) || (ending && (scan_x_o || (PARALLEL && square_q)));
  end
endmodule
