// One transfer at a time on AXI4-Lite. Both of the master's ready signals are always high.
module mb_adapter_axi (
  input  wire clk_i,
  input  wire request_i,
  input  wire write_i,
  output wire ack_o,
  output wire awvalid_o,
  input  wire awready_i,
  output wire wvalid_o,
  input  wire wready_i,
  input  wire bvalid_i,
  output wire arvalid_o,
  input  wire arready_i,
  input  wire rvalid_i
);
  reg aw_sent_q, w_sent_q, ar_sent_q;

  assign awvalid_o = request_i && write_i && !aw_sent_q;
  assign wvalid_o  = request_i && write_i && !w_sent_q;
  assign arvalid_o = request_i && !write_i && !ar_sent_q;
  assign ack_o     = request_i && (write_i ? bvalid_i : rvalid_i);

  always @(posedge clk_i) begin
    aw_sent_q <= request_i && !ack_o && (aw_sent_q || (awvalid_o && awready_i));
    w_sent_q  <= request_i && !ack_o && (w_sent_q || (wvalid_o && wready_i));
    ar_sent_q <= request_i && !ack_o && (ar_sent_q || (arvalid_o && arready_i));
  end
endmodule
