// A register of a DSP slice, or a wire where the slice bypasses it. It starts at 0, and reset wins over enable.
module mb_dsp_register #(parameter WIDTH = 1, parameter USED = 1) (
  input  wire             clk_i, reset_i, enable_i,
  input  wire [WIDTH-1:0] d_i,
  output wire [WIDTH-1:0] q_o
);
  if (USED != 0) begin : gen_register
    reg [WIDTH-1:0] held_q;
    initial held_q = 0;
    always @(posedge clk_i) begin
      if (reset_i) held_q <= 0;
      else if (enable_i) held_q <= d_i;
    end
    assign q_o = held_q;
  end else begin : gen_wire
    wire unused = &{clk_i, reset_i, enable_i};
    assign q_o = d_i;
  end
endmodule
