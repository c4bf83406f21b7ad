module encoder (input clk, rst, start, input [15:0] a, b, m, output done, output [15:0] z);
  gray #(.TAG(1)) u_gray (.clk(clk), .rst(rst), .start(start), .code(a ^ a >> 1), .b(b), .m(m), .done(done), .z(z));
endmodule
