<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="palace" tilewidth="16" tileheight="16" tilecount="312" columns="24">
 <image source="palace.png" width="384" height="208"/>
 <tile id="16">
  <animation>
   <frame tileid="16" duration="280"/>
   <frame tileid="17" duration="280"/>
   <frame tileid="18" duration="280"/>
   <frame tileid="19" duration="280"/>
  </animation>
 </tile>
 <tile id="20">
  <animation>
   <frame tileid="20" duration="280"/>
   <frame tileid="21" duration="280"/>
   <frame tileid="22" duration="280"/>
   <frame tileid="23" duration="280"/>
  </animation>
 </tile>
 <tile id="24">
  <animation>
   <frame tileid="24" duration="280"/>
   <frame tileid="25" duration="280"/>
   <frame tileid="26" duration="280"/>
   <frame tileid="27" duration="280"/>
  </animation>
 </tile>
 <tile id="84">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="85">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="86">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="87">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="88">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="89">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="90">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="91">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="92">
  <properties>
   <property name="wall" type="int" value="9"/>
  </properties>
 </tile>
 <tile id="93">
  <properties>
   <property name="wall" type="int" value="9"/>
  </properties>
 </tile>
 <tile id="94">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="95">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="96">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="97">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="98">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="99">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="100">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="101">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="102">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="103">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="104">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="105">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="106">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="107">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="108">
  <properties>
   <property name="wall" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="109">
  <properties>
   <property name="wall" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="110">
  <properties>
   <property name="wall" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="111">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="112">
  <properties>
   <property name="wall" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="113">
  <properties>
   <property name="wall" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="114">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="115">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="116">
  <properties>
   <property name="wall" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="117">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="118">
  <properties>
   <property name="wall" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="119">
  <properties>
   <property name="wall" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="120">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="121">
  <properties>
   <property name="wall" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="122">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="123">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="124">
  <properties>
   <property name="wall" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="125">
  <properties>
   <property name="wall" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="126">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="127">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="128">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="129">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="130">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="131">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="132">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="133">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="134">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="135">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="136">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="137">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="138">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="139">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="140">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="141">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="142">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="143">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="144">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="145">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="146">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="147">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="148">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="149">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="150">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="151">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="152">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="153">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="154">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="155">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="156">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="157">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="158">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="159">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="160">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="161">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="162">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="163">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="164">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="165">
  <properties>
   <property name="wall" type="int" value="2"/>
  </properties>
 </tile>
 <tile id="166">
  <properties>
   <property name="wall" type="int" value="2"/>
  </properties>
 </tile>
 <tile id="167">
  <properties>
   <property name="wall" type="int" value="2"/>
  </properties>
 </tile>
 <tile id="168">
  <properties>
   <property name="wall" type="int" value="5"/>
  </properties>
 </tile>
 <tile id="169">
  <properties>
   <property name="wall" type="int" value="2"/>
  </properties>
 </tile>
 <tile id="170">
  <properties>
   <property name="wall" type="int" value="5"/>
  </properties>
 </tile>
 <tile id="171">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="172">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="173">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="174">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="175">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="176">
  <properties>
   <property name="wall" type="int" value="2"/>
  </properties>
 </tile>
 <tile id="177">
  <properties>
   <property name="wall" type="int" value="5"/>
  </properties>
 </tile>
 <tile id="178">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="179">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="180">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="181">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="182">
  <properties>
   <property name="wall" type="int" value="3"/>
  </properties>
 </tile>
 <tile id="183">
  <properties>
   <property name="wall" type="int" value="29"/>
  </properties>
 </tile>
 <tile id="184">
  <properties>
   <property name="wall" type="int" value="11"/>
  </properties>
 </tile>
 <tile id="185">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="186">
  <properties>
   <property name="wall" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="187">
  <properties>
   <property name="wall" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="188">
  <properties>
   <property name="wall" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="189">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="190">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="191">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="192">
  <properties>
   <property name="wall" type="int" value="0"/>
  </properties>
 </tile>
 <tile id="193">
  <properties>
   <property name="wall" type="int" value="2"/>
  </properties>
 </tile>
 <tile id="194">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="195">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="196">
  <properties>
   <property name="wall" type="int" value="10"/>
  </properties>
 </tile>
 <tile id="197">
  <properties>
   <property name="wall" type="int" value="9"/>
  </properties>
 </tile>
 <tile id="198">
  <properties>
   <property name="wall" type="int" value="9"/>
  </properties>
 </tile>
 <tile id="199">
  <properties>
   <property name="wall" type="int" value="9"/>
  </properties>
 </tile>
 <tile id="200">
  <properties>
   <property name="wall" type="int" value="30"/>
  </properties>
 </tile>
 <tile id="201">
  <properties>
   <property name="wall" type="int" value="30"/>
  </properties>
 </tile>
 <tile id="202">
  <properties>
   <property name="wall" type="int" value="30"/>
  </properties>
 </tile>
 <tile id="203">
  <properties>
   <property name="wall" type="int" value="30"/>
  </properties>
 </tile>
 <tile id="204">
  <properties>
   <property name="wall" type="int" value="30"/>
  </properties>
 </tile>
 <tile id="205">
  <properties>
   <property name="wall" type="int" value="30"/>
  </properties>
 </tile>
 <tile id="206">
  <properties>
   <property name="wall" type="int" value="30"/>
  </properties>
 </tile>
 <tile id="207">
  <properties>
   <property name="wall" type="int" value="30"/>
  </properties>
 </tile>
 <tile id="208">
  <properties>
   <property name="wall" type="int" value="30"/>
  </properties>
 </tile>
 <tile id="209">
  <properties>
   <property name="wall" type="int" value="30"/>
  </properties>
 </tile>
 <tile id="210">
  <properties>
   <property name="wall" type="int" value="30"/>
  </properties>
 </tile>
 <tile id="211">
  <properties>
   <property name="wall" type="int" value="8"/>
  </properties>
 </tile>
 <tile id="212">
  <properties>
   <property name="wall" type="int" value="8"/>
  </properties>
 </tile>
 <tile id="213">
  <properties>
   <property name="wall" type="int" value="8"/>
  </properties>
 </tile>
 <tile id="214">
  <properties>
   <property name="wall" type="int" value="8"/>
  </properties>
 </tile>
 <tile id="215">
  <properties>
   <property name="wall" type="int" value="8"/>
  </properties>
 </tile>
 <tile id="216">
  <properties>
   <property name="wall" type="int" value="8"/>
  </properties>
 </tile>
 <tile id="217">
  <properties>
   <property name="wall" type="int" value="8"/>
  </properties>
 </tile>
 <tile id="218">
  <properties>
   <property name="wall" type="int" value="8"/>
  </properties>
 </tile>
 <tile id="219">
  <properties>
   <property name="wall" type="int" value="8"/>
  </properties>
 </tile>
 <tile id="220">
  <properties>
   <property name="wall" type="int" value="8"/>
  </properties>
 </tile>
 <tile id="221">
  <properties>
   <property name="wall" type="int" value="8"/>
  </properties>
 </tile>
 <tile id="222">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="223">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="224">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="225">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="226">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="227">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="228">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="229">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="230">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="231">
  <properties>
   <property name="wall" type="int" value="7"/>
  </properties>
 </tile>
 <tile id="232">
  <properties>
   <property name="wall" type="int" value="15"/>
  </properties>
 </tile>
 <tile id="233">
  <properties>
   <property name="wall" type="int" value="15"/>
  </properties>
 </tile>
 <tile id="234">
  <properties>
   <property name="wall" type="int" value="15"/>
  </properties>
 </tile>
 <tile id="235">
  <properties>
   <property name="wall" type="int" value="15"/>
  </properties>
 </tile>
 <tile id="236">
  <properties>
   <property name="wall" type="int" value="15"/>
  </properties>
 </tile>
 <tile id="237">
  <properties>
   <property name="wall" type="int" value="15"/>
  </properties>
 </tile>
 <tile id="238">
  <properties>
   <property name="wall" type="int" value="15"/>
  </properties>
 </tile>
 <tile id="239">
  <properties>
   <property name="wall" type="int" value="9"/>
  </properties>
 </tile>
 <tile id="240">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="241">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="242">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="243">
  <properties>
   <property name="wall" type="int" value="4"/>
  </properties>
 </tile>
 <tile id="244">
  <properties>
   <property name="wall" type="int" value="12"/>
  </properties>
 </tile>
 <tile id="245">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="246">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="247">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="248">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="249">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="250">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="251">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="252">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="253">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="254">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="255">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="256">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="257">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="258">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="259">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="260">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="261">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="262">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="263">
  <properties>
   <property name="wall" type="int" value="31"/>
  </properties>
 </tile>
 <tile id="264">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="265">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="266">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="267">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="268">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="269">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="270">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="271">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="272">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="273">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="274">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="275">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="276">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="277">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="278">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="279">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="280">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="281">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="282">
  <properties>
   <property name="wall" type="int" value="32"/>
  </properties>
 </tile>
 <tile id="283">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="284">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="285">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="286">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="287">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="288">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="289">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="290">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="291">
  <properties>
   <property name="wall" type="int" value="28"/>
  </properties>
 </tile>
 <tile id="292">
  <properties>
   <property name="wall" type="int" value="12"/>
  </properties>
 </tile>
 <tile id="293">
  <properties>
   <property name="wall" type="int" value="33"/>
  </properties>
 </tile>
 <tile id="294">
  <properties>
   <property name="wall" type="int" value="33"/>
  </properties>
 </tile>
 <tile id="295">
  <properties>
   <property name="wall" type="int" value="33"/>
  </properties>
 </tile>
 <tile id="296">
  <properties>
   <property name="wall" type="int" value="13"/>
  </properties>
 </tile>
 <tile id="297">
  <properties>
   <property name="wall" type="int" value="10"/>
  </properties>
 </tile>
 <tile id="298">
  <properties>
   <property name="wall" type="int" value="10"/>
  </properties>
 </tile>
 <tile id="299">
  <properties>
   <property name="wall" type="int" value="13"/>
  </properties>
 </tile>
 <tile id="300">
  <properties>
   <property name="wall" type="int" value="13"/>
  </properties>
 </tile>
 <tile id="301">
  <properties>
   <property name="wall" type="int" value="13"/>
  </properties>
 </tile>
 <tile id="302">
  <properties>
   <property name="wall" type="int" value="10"/>
  </properties>
 </tile>
 <tile id="303">
  <properties>
   <property name="wall" type="int" value="10"/>
  </properties>
 </tile>
 <tile id="304">
  <properties>
   <property name="wall" type="int" value="10"/>
  </properties>
 </tile>
 <tile id="305">
  <properties>
   <property name="wall" type="int" value="13"/>
  </properties>
 </tile>
 <tile id="306">
  <properties>
   <property name="wall" type="int" value="13"/>
  </properties>
 </tile>
 <tile id="307">
  <properties>
   <property name="wall" type="int" value="10"/>
  </properties>
 </tile>
 <tile id="308">
  <properties>
   <property name="wall" type="int" value="10"/>
  </properties>
 </tile>
</tileset>
