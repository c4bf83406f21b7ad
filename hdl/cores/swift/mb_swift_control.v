// The schedule of swift: DIGITS + 1 rows, in passes of ELEMENTS rows that start every PERIOD clocks. Rows of zeros go
// first, so that the last row falls to the last element. The stores answer READ clocks after their addresses.
//
// Every decision is taken from a register, a clock ahead, so that none is slower than the multipliers.
//
// Its states, each with the register that is high in it:
//   Idle       none                       until start_i; busy_o is high from then to the end of Result
//   FirstPass  streaming_o                the accumulator counts as zero
//   LaterPass  streaming_o, later_pass_q  it comes from its store
//   LastPass   streaming_o, ending_q      within one of those two, from the last row to the end of that pass
//   Result     result_o                   its digits leave the last element; top_q marks the highest
//   Done       done_o                     one clock, the first of Idle
module mb_swift_control #(
  parameter DIGITS   = 15,
  parameter ELEMENTS = 2,
  parameter PERIOD   = 16,
  parameter READ     = 2,
  parameter ADDR     = 4
) (
  input  wire            clk_i,
  input  wire            rst_i,

  input  wire            start_i,
  output reg             busy_o,
  output reg             done_o,

  // The clock within a pass, which addresses Y, p and T. After a product it is 0, and fetch_i reads T and steps it.
  input  wire            fetch_i,
  output reg  [ADDR-1:0] slot_o,
  output reg             streaming_o,
  output wire            t_re_o,
  output reg  [ADDR-1:0] x_addr_o,
  // For the array: high in clock 0 of each pass, and between products.
  output wire            first_o,

  // The array gives T[0] in the clock after sync_o, and the digits of the result with result_o.
  output reg             sync_o,
  input  wire [ADDR-1:0] t_addr_i,
  output reg             result_o
);
  localparam SKEW = 7;
  localparam ROWS = (DIGITS + ELEMENTS) / ELEMENTS * ELEMENTS;

  // X[i] is at address i + 1.
  localparam integer X_LAST     = DIGITS + 1;
  localparam integer X_FIRST    = X_LAST + 1 - ROWS;
  localparam integer BEFORE_END = PERIOD - 2;
  localparam integer BEFORE_OUT = READ + SKEW * ELEMENTS - 2;
  localparam integer BEFORE_TOP = DIGITS - 2;

  function [(1<<ADDR)-1:0] row_starts(input integer count);
    integer e;
    begin
      row_starts = {(1<<ADDR){1'b0}};
      for (e = 0; e < count; e = e + 1) row_starts[SKEW*e] = 1'b1;
    end
  endfunction

  localparam [(1<<ADDR)-1:0] ROW_STARTS = row_starts(ELEMENTS);

  reg wrap_q, later_pass_q, next_row_q, last_row_q, ending_q, top_q, slot_zero_q;

  wire start = start_i && !busy_o;

  always @(posedge clk_i) begin
    busy_o      <= !rst_i && (busy_o ? !top_q : start_i);
    done_o      <= !rst_i && busy_o && top_q;
    streaming_o <= !rst_i && (busy_o ? streaming_o && !(wrap_q && ending_q) : start_i);

    if (start || wrap_q)             slot_o <= {ADDR{1'b0}};
    else if (streaming_o || fetch_i) slot_o <= slot_o + 1'b1;

    wrap_q       <= streaming_o && slot_o == BEFORE_END[ADDR-1:0];
    sync_o       <= streaming_o && slot_o == BEFORE_OUT[ADDR-1:0];
    next_row_q   <= streaming_o && ROW_STARTS[slot_o];
    slot_zero_q  <= wrap_q || !streaming_o;
    later_pass_q <= streaming_o && (later_pass_q || wrap_q);

    if (!streaming_o)    x_addr_o <= X_FIRST[ADDR-1:0];
    else if (next_row_q) x_addr_o <= x_addr_o + 1'b1;

    last_row_q <= x_addr_o == X_LAST[ADDR-1:0];
    ending_q   <= streaming_o && (ending_q || (next_row_q && last_row_q));
    result_o   <= busy_o && (result_o ? !top_q : sync_o && ending_q);
    top_q      <= result_o && t_addr_i == BEFORE_TOP[ADDR-1:0];
  end

  assign t_re_o = streaming_o ? later_pass_q : fetch_i;

  mb_delay #(.DEPTH(READ)) u_first (.clk_i(clk_i), .clear_i(1'b0), .d_i(slot_zero_q), .q_o(first_o));
endmodule
