// A clock buffer that is always enabled.
module mb_buffer (input wire I, output wire O);
  assign O = I;
endmodule
