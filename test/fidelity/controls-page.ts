/** Every kind of native and ARIA control, and every way to name one. */
const PICTURE = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='20' height='20'/%3E";
const INPUT_TYPES =
  'text search email url tel password number range checkbox radio date time datetime-local month week color file';
const ROLES = 'button link checkbox radio switch slider spinbutton textbox searchbox combobox';

const each = (words: string, write: (word: string) => string) => words.split(' ').map(write).join('\n');

export const CONTROLS_PAGE = `<title>Controls</title><style>.star::before { content: "★ " } .loud { text-transform: uppercase }</style>
<h1>Native</h1>
${each(INPUT_TYPES, (type) => `<p><label for=${type}>A ${type} field</label> <input id=${type} type=${type}>`)}
<p><input type=submit> <input type=reset> <input type=submit value=Send> <input type=button value=Push>
<input type=image alt=Go src="${PICTURE}"> <button>Plain</button> <button disabled>Off</button>
<p><label>Story <textarea>Once</textarea></label> <label>Size <select><option>Small<option>Large</select></label>
<label>Toppings <select multiple><optgroup label=Meat><option>Ham</optgroup><option>Egg</select></label>
<label>Rows <select size=3><option>Top<option>Bottom</select></label>
<label>City <input list=cities></label><datalist id=cities><option>Oslo</datalist>
<label><input type=checkbox switch> Dark mode</label>
<details><summary>More</summary>Folded</details><details open><summary>Less</summary>Unfolded</details>
<div contenteditable=true aria-label=Notes>Editable</div>
<img usemap=#map alt=Plan src="${PICTURE}"><map name=map><area href=/ alt=Kitchen shape=rect coords=0,0,10,10></map>
<svg width=60 height=20><a href=/><text y=15>Drawn</text></a></svg>
<fieldset><legend>Pay by</legend><label><input type=radio name=pay> Card</label><label><input type=radio name=pay> Cash</label></fieldset>

<h1>ARIA</h1>
${each(ROLES, (role) => `<div role=${role} tabindex=0 aria-label="Labelled ${role}">Inside</div>`)}
${each(ROLES, (role) => `<div role=${role} tabindex=0>Content of a ${role}</div>`)}
<div role=menu aria-label=Edit>${each('menuitem menuitemcheckbox menuitemradio', (role) => `<div role=${role}>A ${role}</div>`)}</div>
<div role=tablist><button role=tab aria-selected=true>First</button><a role=tab href=/>Second</a></div>
<ul role=listbox aria-label=Colour><li role=option aria-selected=true>Red<li role=option>Green</ul>
<ul role=tree aria-label=Files><li role=treeitem aria-expanded=true>Folder<ul role=group><li role=treeitem>Leaf</ul></ul>
<button aria-pressed=true>Bold</button> <button aria-haspopup=menu>Actions</button> <button aria-expanded=false>Open</button>
<a href=/ role=button>Link as button</a> <button role=link>Button as link</button> <button role=none>No role</button>
<button role="unknown switch" aria-checked=true>Fallback role</button> <input role=combobox aria-label=Country>

<h1>Names</h1>
<p><span id=one>Billing</span> <span id=two>address</span> <input aria-labelledby="one two">
<span id=unseen hidden>Hidden name</span><button aria-labelledby=unseen>?</button>
<button id=self aria-labelledby="self one">Edit</button> <button aria-labelledby=missing>Own text</button>
<input title="By title"> <input placeholder="By placeholder"> <input title=Title placeholder=Hint> <input>
<label for=twice>Given</label> <label for=twice>twice</label> <input id=twice>
<label for=over>Shown label</label> <input id=over aria-label=Spoken>
<label><input type=checkbox> Repeat <input value=3 aria-label=Count> times</label>
<label for=labelled>Outer label</label> <button id=labelled>Inner text</button>
<p><a href=/><img alt=Home src="${PICTURE}"></a> <a href=/><img alt=Cart src="${PICTURE}">3 items</a>
<a href=/ title=Tip>Text over title</a> <a href=/ title="Only title"><img alt="" src="${PICTURE}"></a>
<button><svg width=9 height=9><title>Close</title></svg></button> <button><span aria-hidden=true>×</span> Dismiss</button>
<button>Save<span hidden> secretly</span></button> <button aria-label=" ">Blank label</button>
<button class=star>Starred</button> <a class=star href=/>Favourite</a> <a class=loud href=/>Loud link</a> <button class=loud>Loud button</button>
<a href=/><div>Two</div><div>blocks</div></a> <a href=/>Line<br>break</a> <button>Line<br>break</button> <a href=/>un<b>broken</b></a>
<a href=/>Read more<span style="position:absolute;width:1px;height:1px;overflow:hidden"> about cats</span></a>
<a href=/>😀 中文 <span dir=rtl>שלום</span></a> <button>Say "hi" \\ bye</button>`;
