// One bit-serial multiplier with R = 2^16, behind memories and buses. Its operands must stay while it works.
module engine (input clk, rst, start, input [15:0] a, b, m, output reg done, output reg [15:0] z);
  reg  [16:0] sum;
  reg  [4:0]  left;
  wire [17:0] added = sum + (a[17 - left] ? b : 16'd0);
  wire [17:0] even  = added + (added[0] ? m : 16'd0);
  always @(posedge clk) begin
    if (left > 1) sum <= even >> 1;
    if (left > 0) left <= left - 1;
    if (left == 1) {done, z} <= {1'b1, sum >= m ? sum[15:0] - m : sum[15:0]};
    if (start) {left, sum, done} <= {5'd17, 18'd0};
    if (rst) {left, done} <= 0;
  end
endmodule

// Bytes: a at 0, b at 2, m at 4, z at 6. Writing 1 at 8 starts it, and bit 1 there says that it has ended.
module registers (input clk, rst, write, input [3:0] to, from, input [7:0] data, output [7:0] word, output done);
  reg  [47:0] held;
  wire [15:0] z;
  wire [71:0] all = {6'd0, done, 1'b0, z, held};
  engine u_engine (clk, rst, write && to == 8 && data[0], held[15:0], held[31:16], held[47:32], done, z);
  assign word = from < 9 ? all[8*from+:8] : 8'd0;
  always @(posedge clk) if (write && to < 6) held[8*to+:8] <= data;
endmodule

module strobed (input clk, rst, cs, we, input [3:0] address, input [7:0] write_data, output reg [7:0] read_data, output irq);
  wire [7:0] word;
  registers u_registers (clk, rst, cs && we, address, address, write_data, word, irq);
  always @(posedge clk) read_data <= cs && !we ? word : 8'hee;
endmodule

module wishbone (
  input wb_clk_i, wb_rst_i, wb_cyc_i, wb_stb_i, wb_we_i, input [3:0] wb_adr_i, input [7:0] wb_dat_i,
  output reg [7:0] wb_dat_o, output reg wb_ack_o
);
  wire       asked = wb_cyc_i && wb_stb_i && !wb_ack_o;
  wire [7:0] word;
  registers u_registers (wb_clk_i, wb_rst_i, asked && wb_we_i, wb_adr_i, wb_adr_i, wb_dat_i, word, );
  always @(posedge wb_clk_i) {wb_ack_o, wb_dat_o} <= {asked, asked ? word : 8'hee};
endmodule

// Its registers are four bytes apart. It takes the data of a write a clock after the address.
module axi (
  input aclk, aresetn, input [5:0] s_axi_awaddr, s_axi_araddr, input [7:0] s_axi_wdata,
  input s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_arvalid, s_axi_rready,
  output s_axi_awready, s_axi_arready, output reg s_axi_wready, s_axi_bvalid, s_axi_rvalid, output reg [7:0] s_axi_rdata
);
  reg  [3:0] to;
  wire [7:0] word;
  wire       write = s_axi_wvalid && s_axi_wready;
  registers u_registers (aclk, !aresetn, write, to, s_axi_araddr[5:2], s_axi_wdata, word, );
  assign s_axi_awready = !s_axi_wready && !s_axi_bvalid;
  assign s_axi_arready = !s_axi_rvalid;
  always @(posedge aclk) begin
    if (s_axi_awvalid && s_axi_awready) {s_axi_wready, to} <= {1'b1, s_axi_awaddr[5:2]};
    if (s_axi_bready) s_axi_bvalid <= 0;
    if (write) {s_axi_wready, s_axi_bvalid} <= 2'b01;
    if (s_axi_rready) s_axi_rvalid <= 0;
    if (s_axi_arvalid && s_axi_arready) {s_axi_rvalid, s_axi_rdata} <= {1'b1, word};
    if (!aresetn) {s_axi_wready, s_axi_bvalid, s_axi_rvalid} <= 0;
  end
endmodule

// It reads a, b and m as six bytes of a memory, and writes z over the first two.
module master (input clk, rst, go, input [7:0] din, output [2:0] address, output [7:0] dout, output we, finished);
  reg  [47:0] held;
  reg  [3:0]  step;
  wire [15:0] z;
  wire        done;
  engine u_engine (clk, rst, step == 8, held[15:0], held[31:16], held[47:32], done, z);
  assign {we, finished} = {step == 10 || step == 11, step == 12};
  assign address = we ? step - 10 : step - 1;
  assign dout = step[0] ? z[15:8] : z[7:0];
  always @(posedge clk) begin
    if (step >= 2 && step <= 7) held <= {din, held[47:8]};
    step <= rst || finished ? 0 : step + (step == 0 ? go : step != 9 || done);
  end
endmodule

// All three values come over one bus, and `which` says whose turn it is.
module shared (input clk, rst, write, start, input [1:0] which, input [7:0] bus, output done, output [15:0] z);
  reg [15:0] a, b, m;
  engine u_engine (clk, rst, start, a, b, m, done, z);
  always @(posedge clk) if (write) case (which) 1: m <= {bus, m[15:8]}; 2: a <= {bus, a[15:8]}; 3: b <= {bus, b[15:8]}; endcase
endmodule

// Only a reset lets it start again.
module once (input clk, rst, start, input [15:0] a, b, m, output done, output [15:0] z);
  reg used;
  engine u_engine (clk, rst, start && !used, a, b, m, done, z);
  always @(posedge clk) used <= !rst && (used || start);
endmodule

// It wants a in Gray code.
module gray #(parameter TAG = 1) (input clk, rst, start, input [15:0] code, b, m, output done, output [15:0] z);
  reg [15:0] a;
  integer i;
  always @* for (i = 0; i < 16; i = i + 1) a[i] = ^(code >> i);
  engine u_engine (clk, rst, start, a, b, m, done, z);
endmodule

// Its clock goes through a gate.
module gated (input clk, rst, start, input [15:0] a, b, m, output done, output [15:0] z);
  reg open;
  always @(negedge clk) open <= 1;
  engine u_engine (clk & open, rst, start, a, b, m, done, z);
endmodule
