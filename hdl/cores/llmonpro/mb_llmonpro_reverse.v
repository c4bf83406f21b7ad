// The same COUNT digits of WIDTH bits in the opposite order. It is only wiring.
`ifdef MB_SIMULATION
// A compiled simulation then reorders the digits once, and not again for each run of them that is used.
(* keep_hierarchy *)
`endif
module mb_llmonpro_reverse #(
  parameter WIDTH = 17,
  parameter COUNT = 4
) (
  input  wire [COUNT*WIDTH-1:0] digits_i,
  output wire [COUNT*WIDTH-1:0] digits_o
);
  genvar i;
  generate
    for (i = 0; i < COUNT; i = i + 1) begin : gen_digit
      assign digits_o[i*WIDTH +: WIDTH] = digits_i[(COUNT-1-i)*WIDTH +: WIDTH];
    end
  endgenerate
endmodule
