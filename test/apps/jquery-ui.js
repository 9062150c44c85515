const jQuery = require('jquery');

window.jQuery = jQuery;
require('jquery-ui/dist/jquery-ui.js');
require('jquery-ui/dist/themes/base/jquery-ui.css');

jQuery('#app').html(`<ul id=chores><li>Wash<li>Dry<li>Fold</ul>
  <div id=tabs><ul><li><a href=#first>Summary</a><li><a href=#second>History</a></ul><p id=first>Now</p><p id=second>Earlier</p></div>
  <ul id=menu><li><div>Rename</div><li><div>Move</div></ul>`);
jQuery('#chores').sortable();
jQuery('#tabs').tabs();
jQuery('#menu').menu();
