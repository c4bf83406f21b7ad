// An ECP5's carry chain of W places, for an adder whose LUTs do more than add. With MB_ECP5 it is instantiated.
//
// TABLE says of {d, c, b, a} whether the two addends differ, and so a carry goes on. Where they are equal, the carry is
// that of its lowest quarter. So a and b make the first addend, and the second must be 0 while c and d are.
module mb_chain #(
  parameter        W     = 8,
  parameter [15:0] TABLE = 16'h5a5a
) (
  input  wire [W-1:0] a_i,
  input  wire [W-1:0] b_i,
  input  wire [W-1:0] c_i,
  input  wire [W-1:0] d_i,
  input  wire         carry_i,
  output wire [W-1:0] sum_o
);
`ifdef MB_ECP5
  wire [W:0]       a = {1'b0, a_i}, b = {1'b0, b_i}, c = {1'b0, c_i}, d = {1'b0, d_i};
  wire [W:0]       sum;
  wire [(W+1)/2:0] carry;

  assign carry[0] = carry_i;
  assign sum_o    = sum[W-1:0];

  genvar i;
  generate
    for (i = 0; i < W; i = i + 2) begin : gen_pair
      CCU2C #(.INIT0(TABLE), .INIT1(TABLE), .INJECT1_0("NO"), .INJECT1_1("NO")) u_pair (
        .A0(a[i]), .B0(b[i]), .C0(c[i]), .D0(d[i]), .A1(a[i+1]), .B1(b[i+1]), .C1(c[i+1]), .D1(d[i+1]),
        .CIN(carry[i/2]), .S0(sum[i]), .S1(sum[i+1]), .COUT(carry[i/2+1])
      );
    end
  endgenerate
`else
  wire [W-1:0] differ, first;
  wire [W-1:0] second = differ ^ first;

  genvar i;
  generate
    for (i = 0; i < W; i = i + 1) begin : gen_place
      assign differ[i] = TABLE[{d_i[i], c_i[i], b_i[i], a_i[i]}];
      assign first[i]  = TABLE[{2'b00, b_i[i], a_i[i]}];
    end
  endgenerate

  assign sum_o = first + second + {{W-1{1'b0}}, carry_i};
`endif
endmodule
