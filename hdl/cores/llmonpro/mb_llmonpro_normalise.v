// Turns COUNT column sums of WIDTH bits into redundant digits of K + 1 bits, without a clock.
//
// A digit is the low K bits of its column plus the high bits of the column below, for which digit 0 has carry_i. So no
// carry travels more than one digit. The high bits of the top column are dropped. WIDTH is from K + 1 to 2K.
module mb_llmonpro_normalise #(
  parameter K     = 16,
  parameter COUNT = 4,
  parameter WIDTH = K + 4
) (
  input  wire [COUNT*WIDTH-1:0] columns_i,
  input  wire [WIDTH-K-1:0]     carry_i,
  output wire [COUNT*(K+1)-1:0] digits_o
);
  wire [COUNT*WIDTH-1:0] terms;
  wire [WIDTH-K-1:0]     unused_carry;

  assign {unused_carry, terms} = {columns_i, carry_i};

  genvar i;
  generate
    if (WIDTH <= K || WIDTH > 2 * K) begin : gen_illegal
      illegal_parameter_WIDTH_must_be_from_K_plus_1_to_2K u_stop ();
    end

    for (i = 0; i < COUNT; i = i + 1) begin : gen_digit
      wire [K-1:0]       low   = terms[i*WIDTH+WIDTH-K +: K];
      wire [WIDTH-K-1:0] carry = terms[i*WIDTH +: WIDTH-K];
      assign digits_o[i*(K+1) +: K+1] = {1'b0, low} + {{2*K+1-WIDTH{1'b0}}, carry};
    end
  endgenerate
endmodule
