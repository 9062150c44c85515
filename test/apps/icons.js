import '@fortawesome/fontawesome-free/css/all.css';
import 'material-icons/iconfont/filled.css';

document.getElementById('app').innerHTML = `<p><button><i class="fa-solid fa-trash-can fa-fw"></i></button>
  <p><button><i class="fa-regular fa-floppy-disk"></i> Save</button>
  <p><i class="fa-solid fa-xmark" style="cursor: pointer"></i>
  <p><button><span class=material-icons aria-hidden=true>settings</span></button>
  <p><button><span class=material-icons aria-hidden=true>send</span> Post</button>`;
