// The schedule of mb_swift_paired: DIGITS + 1 rows of PERIOD slots, each slot one product.
//
//   Slot              Product
//   column 0          p[0] * q
//   column j, to s    (x + p[j]) * (q + Y[j-1])
//   QUOTIENT          p' * T[0], the next row's q. It interrupts the columns, so that q is there in time
//   PAIR              p[i] * Y[i-1], for the next row i
//   HELD              x * q, for the next row
//
// Later columns have no product, and only take the carries. A token goes round the slots, and every control is a tap of
// it, or a flag that it sets and clears. The taps wrap round, so the first row runs behind an imagined one of zeros.
//
// Its states, each with the register that is high in it:
//   Idle      none      until start_i
//   FirstRow  busy_o    T and q count as zero, and so does p
//   LaterRow  later_q   to the last row's slot PAIR
//   Result    ending_q  while the last row's digits leave the adders; top_q marks the highest
//   Done      done_o    one clock, the first of Idle
module mb_swift_paired_control #(
  parameter DIGITS  = 12,
  parameter PERIOD  = 16,
  // The clocks from a store's address to its digit; by which X and p go ahead of Y; and from a digit of Y to the low
  // half of its product.
  parameter READ    = 2,
  parameter LEAD    = 1,
  parameter PRODUCT = 5,
  parameter ADDR    = 4
) (
  input  wire            clk_i,
  input  wire            rst_i,

  input  wire            start_i,
  output reg             busy_o,
  output reg             done_o,

  // The stores. X[i] is at address i + 1 and p' at 0; p[j] and Y[j-1] are at address j. After a product, fetch_i reads
  // the digits of T in turn.
  output reg  [ADDR-1:0] x_addr_o,
  output wire            x_re_o,
  output reg  [ADDR-1:0] p_addr_o,
  output wire            p_re_o,
  output wire [ADDR-1:0] y_addr_o,
  input  wire            fetch_i,
  output reg  [ADDR-1:0] t_addr_o,
  output wire            t_re_o,

  // The second factor has T[0] in place of q with quotient_o.
  output wire            quotient_o,
  output reg             q_clear_o,
  output reg             q_load_o,

  // For mb_swift_paired_sum.
  output wire            t_top_o,
  output wire            corrects_o,
  output wire            counts_o,
  output reg             d_load_o,
  output wire            d_add_o,
  output wire            skips_o,
  output reg             carries_o,

  // Its digits: T[0] in the clock after sync_o, each with t_we_o, and those of the result also with result_o.
  output wire            sync_o,
  output wire            t_we_o,
  output reg             catch_o,
  output wire            result_o
);
  localparam HELD = PERIOD - 1, PAIR = PERIOD - 2, QUOTIENT = HELD - PRODUCT - 1;
  // The stages of a slot, in clocks after it has addressed X and p.
  localparam FACTOR = READ + LEAD, LOW = FACTOR + PRODUCT, FETCH_T = LOW - 1 - READ, DIGIT = LOW + 3;

  localparam integer X_LAST = DIGITS + 1;

  function integer slot_of(input integer column);
    slot_of = column < QUOTIENT ? column : column + 1;
  endfunction

  // The bit of the token that is high while a slot is in a stage.
  function integer tap(input integer slot, input integer stage);
    tap = (slot + stage + 1) % PERIOD;
  endfunction

  function [PERIOD-1:0] only(input integer slot);
    only = {{PERIOD-1{1'b0}}, 1'b1} << slot;
  endfunction

  // The slots from one column to another, with QUOTIENT if it lies between.
  function [PERIOD-1:0] span(input integer first, input integer last);
    span = {PERIOD{1'b1}} << slot_of(first) & ~({PERIOD{1'b1}} << slot_of(last) + 1);
  endfunction

  localparam [PERIOD-1:0] PRODUCTS = span(0, DIGITS), PAIRED = span(1, DIGITS), COLUMNS = ~only(QUOTIENT);

  reg  [PERIOD-1:0] token_q;
  reg  [ADDR-1:0]   column_q, row_q;
  reg               later_q, last_row_q, ending_q, top_q;
  wire              t_wanted;

  always @(posedge clk_i) begin
    busy_o <= !rst_i && (busy_o ? !top_q : start_i);
    done_o <= !rst_i && busy_o && top_q;

    // Column 0 of the first row is zero, so the token starts behind it.
    token_q <= busy_o ? {token_q[PERIOD-2:0], token_q[PERIOD-1]} : only(1) & {PERIOD{start_i}};

    if (!busy_o)                          column_q <= 1;
    else if (token_q[tap(HELD, -1)])      column_q <= 0;
    else if (!token_q[tap(QUOTIENT, -1)]) column_q <= column_q + 1'b1;

    if (!busy_o)                     row_q <= 1;
    else if (token_q[tap(PAIR, -1)]) row_q <= row_q + 1'b1;

    // p and Y are zero at the last address.
    if (token_q[tap(QUOTIENT, -1)] || token_q[tap(HELD, -1)]) p_addr_o <= {ADDR{1'b1}};
    else                                                      p_addr_o <= token_q[tap(PAIR, -1)] ? row_q : column_q;

    x_addr_o <= token_q[tap(QUOTIENT, -1)] ? {ADDR{1'b0}} : row_q;

    if (busy_o ? token_q[tap(HELD, FETCH_T)] : done_o)            t_addr_o <= 0;
    else if (busy_o ? !token_q[tap(QUOTIENT, FETCH_T)] : fetch_i) t_addr_o <= t_addr_o + 1'b1;

    last_row_q <= row_q == X_LAST[ADDR-1:0];
    later_q    <= busy_o && (token_q[tap(PAIR, -1)] ? !last_row_q : later_q);
    ending_q   <= busy_o && !top_q && (ending_q || (token_q[tap(0, DIGIT - 1)] && last_row_q));
    top_q      <= ending_q && busy_o && token_q[tap(slot_of(DIGITS), DIGIT - 1)];
    q_clear_o  <= token_q[tap(PAIR, FACTOR - 2)] || !busy_o;
    q_load_o   <= token_q[tap(QUOTIENT, LOW - 1)] && later_q;
    carries_o  <= !token_q[tap(0, LOW + 1)];
    d_load_o   <= token_q[tap(PAIR, LOW - 1)] || token_q[tap(HELD, LOW - 1)];
    catch_o    <= (ending_q && !top_q) || (token_q[tap(1, DIGIT - 1)] && busy_o);
  end

  mb_delay #(.WIDTH(ADDR), .DEPTH(LEAD)) u_y_addr (.clk_i(clk_i), .clear_i(1'b0), .d_i(p_addr_o), .q_o(y_addr_o));

  mb_swift_paired_flag #(.PERIOD(PERIOD), .HIGH(~only(0) & ~only(PAIR)), .STAGE(0)) u_x_re (
    .clk_i(clk_i), .enable_i(busy_o && !ending_q), .token_i(token_q), .flag_o(x_re_o)
  );
  mb_swift_paired_flag #(.PERIOD(PERIOD), .HIGH(span(0, DIGITS + 1)), .STAGE(FETCH_T)) u_t_re (
    .clk_i(clk_i), .enable_i(busy_o && (t_wanted || later_q)), .token_i(token_q), .flag_o(t_wanted)
  );
  mb_swift_paired_flag #(.PERIOD(PERIOD), .HIGH(PAIRED), .STAGE(LOW - 1)) u_corrects (
    .clk_i(clk_i), .enable_i(busy_o), .token_i(token_q), .flag_o(corrects_o)
  );
  mb_swift_paired_flag #(.PERIOD(PERIOD), .HIGH(PRODUCTS), .STAGE(LOW)) u_counts (
    .clk_i(clk_i), .enable_i(busy_o), .token_i(token_q), .flag_o(counts_o)
  );
  mb_swift_paired_flag #(.PERIOD(PERIOD), .HIGH(span(1, DIGITS + 2) & COLUMNS), .STAGE(DIGIT)) u_t_we (
    .clk_i(clk_i), .enable_i(busy_o && !top_q), .token_i(token_q), .flag_o(t_we_o)
  );

  // Above the result, T still has digits of the row before.
  localparam [(1<<ADDR)-1:0] IN_RESULT = ~({(1<<ADDR){1'b1}} << DIGITS);

  assign p_re_o     = later_q;
  assign t_re_o     = t_wanted || (fetch_i && IN_RESULT[t_addr_o]);
  assign quotient_o = token_q[tap(QUOTIENT, FACTOR)];
  assign t_top_o    = token_q[tap(slot_of(DIGITS + 1), LOW - 1)];
  assign d_add_o    = token_q[tap(HELD, LOW)];
  assign skips_o    = token_q[tap(QUOTIENT, LOW + 1)];
  assign sync_o     = token_q[tap(0, DIGIT)];
  assign result_o   = ending_q && t_we_o;
endmodule
