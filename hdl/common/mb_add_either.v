// a_i + (other_i ? c_i : b_i), without a clock.
//
// The choice fits into the LUTs of the carry chain. Yosys gives it LUTs of its own on an ECP5, so with MB_ECP5 defined the
// chain is instantiated.
module mb_add_either #(
  parameter W = 8
) (
  input  wire [W-1:0] a_i,
  input  wire [W-1:0] b_i,
  input  wire [W-1:0] c_i,
  input  wire         other_i,
  output wire [W:0]   sum_o
);
`ifdef MB_ECP5
  // A ^ (B ? D : C), by which a carry goes on. The lowest quarter is also the carry that starts here: A.
  localparam [15:0] TABLE = 16'h569a;

  wire [W+1:0]   a = {2'b00, a_i}, b = {2'b00, b_i}, c = {2'b00, c_i}, sum;
  wire [W/2+1:0] carry;

  assign carry[0] = 1'b0;
  assign sum_o    = sum[W:0];

  genvar i;
  generate
    for (i = 0; i <= W; i = i + 2) begin : gen_pair
      CCU2C #(.INIT0(TABLE), .INIT1(TABLE), .INJECT1_0("NO"), .INJECT1_1("NO")) u_pair (
        .A0(a[i]), .B0(other_i), .C0(b[i]), .D0(c[i]), .A1(a[i+1]), .B1(other_i), .C1(b[i+1]), .D1(c[i+1]),
        .CIN(carry[i/2]), .S0(sum[i]), .S1(sum[i+1]), .COUT(carry[i/2+1])
      );
    end
  endgenerate
`else
  assign sum_o = {1'b0, a_i} + {1'b0, other_i ? c_i : b_i};
`endif
endmodule
