// Compares the unit with the software's results, which the C# program writes to the two .hex files.
module sub_bytes_bench;
  localparam STATES = 256;

  reg  [127:0] states [0:STATES-1];
  reg  [127:0] expected [0:STATES-1];
  reg  [127:0] state;
  wire [127:0] substituted;
  reg  [7:0] actual_byte, expected_byte;
  integer index, lane, matched;

  sub_bytes unit (.state(state), .substituted(substituted));

  initial begin : compare
    $readmemh("states.hex", states);
    $readmemh("expected.hex", expected);
    matched = 0;
    for (index = 0; index < STATES; index = index + 1) begin
      state = states[index];
      #1;
      for (lane = 0; lane < 16; lane = lane + 1) begin
        actual_byte = substituted[127-8*lane -: 8];
        expected_byte = expected[index][127-8*lane -: 8];
        // An unknown bit on either side makes the condition unknown, which takes the else branch.
        if (actual_byte == expected_byte)
          matched = matched + 1;
        else begin
          $display("lane %0d maps %h to %h, but the software gives %h",
            lane, state[127-8*lane -: 8], actual_byte, expected_byte);
          disable compare;
        end
      end
    end
    $display("matched %0d", matched);
  end
endmodule
