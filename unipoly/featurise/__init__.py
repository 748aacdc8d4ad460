"""From a polymer to the arrays that the model and the heads read."""

from unipoly.captions.offline import offline_caption
from unipoly.captions.scrub import embeddable_text
from unipoly.chem.anatomy import polymer_class
from unipoly.chem.chain import Chain
from unipoly.chem.descriptors.named import DESCRIPTOR_NAMES, chain_descriptors
from unipoly.chem.fingerprint import chain_fingerprints
from unipoly.chem.geometry.conformer import make_conformer
from unipoly.chem.graph import periodic_graph
from unipoly.featurise.mixtures import Mixture
from unipoly.records import Descriptors, Job, Record, has_several_units


def featurise(job: Job) -> Record:
    """Compute every modality's input in this process. ``many`` does it in parallel and survives crashes."""
    if has_several_units(job.smiles):
        return Mixture.of(job).record(featurise)
    chain = Chain(job.smiles)
    conformer = job.conformer
    if conformer is None and job.make_conformer:
        conformer = make_conformer(chain)
    caption = job.caption or offline_caption(chain, job.facts)
    counts, bits = chain_fingerprints(chain)
    return Record(
        smiles=job.smiles,
        formula=chain.formula,
        caption=caption,
        text=embeddable_text(caption),
        graph=periodic_graph(chain),
        conformer=conformer,
        counts=counts,
        bits=bits,
        descriptors=Descriptors(DESCRIPTOR_NAMES, chain_descriptors(chain)),
        polymer_class=polymer_class(chain),
    )
